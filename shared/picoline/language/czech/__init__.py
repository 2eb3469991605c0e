"""Czech medical wording into English: a glossary, spelling rules and a little grammar."""
