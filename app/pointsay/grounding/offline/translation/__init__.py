"""Other languages, put into English word by word, so that one grammar and one network serve them all."""
