"""What is known of words: their forms, synonyms, meanings and translations."""
