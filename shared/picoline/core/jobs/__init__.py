"""Work that survives crashes and repeated messages.

One Job record is the outbox entry, the duplicate filter, the lease and the status that users see.
"""
