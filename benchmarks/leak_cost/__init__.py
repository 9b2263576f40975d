"""What each leak would have been worth."""
