"""Making a flow from what a person does."""
