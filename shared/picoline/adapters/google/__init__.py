"""Firestore, Cloud Storage, Pub/Sub and sign-in."""
