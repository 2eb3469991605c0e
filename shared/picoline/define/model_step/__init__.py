"""The chat with a model: it writes the reply and proposes fields, and code checks them."""
