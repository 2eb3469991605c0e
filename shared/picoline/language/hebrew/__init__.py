"""Hebrew medical wording into English."""
