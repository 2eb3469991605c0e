output "api_url" {
  value = local.api_url
}

output "upload_bucket" {
  description = "Drop files under a folder named by the project's id."
  value       = google_storage_bucket.uploads.url
}

output "events_topic" {
  value = google_pubsub_topic.events.id
}

output "iap_address" {
  description = "What the A record of the IAP domain must point at."
  value       = one(module.iap[*].address)
}

output "jobs_at_once" {
  value = local.worker_instances * local.worker_concurrency
}
