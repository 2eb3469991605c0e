# How many requests run at once follows from what Gemini and PubMed allow.

locals {
  model_calls_per_job    = 4
  seconds_per_model_call = 5   # Assumed. Faster calls mean more of them, and a 429 is retried.
  gemini_share_of_worker = 0.8 # The rest is the api's.

  jobs_within_gemini_quota = floor(
    var.gemini_requests_per_minute * local.gemini_share_of_worker
    / (local.model_calls_per_job * 60 / local.seconds_per_model_call)
  )

  # NCBI counts all instances together. Each api and worker instance is allotted one request a second.
  pubmed_requests_per_second = var.ncbi_api_key_version == null ? 3 : 10
  api_instances              = floor(local.pubmed_requests_per_second / 3)

  worker_concurrency = min(4, local.jobs_within_gemini_quota)
  worker_instances = min(
    floor(local.jobs_within_gemini_quota / local.worker_concurrency),
    local.pubmed_requests_per_second - local.api_instances,
  )

  # Also the ack deadline, which Pub/Sub caps at 600.
  job_lease_seconds = 600

  # Each request to ingest or the worker may hold a file of the largest size, and a copy of it.
  limits = {
    api    = { instances = local.api_instances, concurrency = 16, memory = "2Gi", timeout = 120 }
    ingest = { instances = 10, concurrency = 4, memory = "2Gi", timeout = 300 }
    worker = { instances = local.worker_instances, concurrency = local.worker_concurrency, memory = "4Gi", timeout = 540 }
  }
}
