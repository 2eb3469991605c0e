"""Work that survives crashes and repeated messages.

One Job record is the outbox entry, the duplicate filter, the lease and the status that users see.
"""

from picoline.jobs.queue import JobQueue
from picoline.jobs.record import ANNOUNCE, Handler, Job, JobPolicy, JobStatus, announcement
from picoline.jobs.runner import JobRunner

__all__ = ["ANNOUNCE", "Handler", "Job", "JobPolicy", "JobQueue", "JobRunner", "JobStatus", "announcement"]
