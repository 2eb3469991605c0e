"""What changed in the criteria between two documents, and which reviews still hold."""
