resource "google_pubsub_topic" "jobs" {
  name       = "picoline-jobs"
  depends_on = [google_project_service.enabled]
}

resource "google_pubsub_topic" "events" {
  name                       = "picoline-criteria-extracted"
  message_retention_duration = "604800s" # A late subscriber can seek back a week.
  depends_on                 = [google_project_service.enabled]
}

resource "google_pubsub_topic" "dead_letters" {
  name       = "picoline-dead-letters"
  depends_on = [google_project_service.enabled]
}

resource "google_pubsub_subscription" "worker" {
  name                 = "picoline-worker"
  topic                = google_pubsub_topic.jobs.id
  ack_deadline_seconds = local.job_lease_seconds

  push_config {
    push_endpoint = google_cloudfunctions2_function.this["worker"].service_config[0].uri

    oidc_token {
      service_account_email = google_service_account.push.email
      audience              = google_cloudfunctions2_function.this["worker"].service_config[0].uri
    }
  }

  retry_policy {
    minimum_backoff = "10s"
    maximum_backoff = "600s"
  }

  # The most allowed: in a large drop, each push that finds every worker busy counts as an attempt.
  dead_letter_policy {
    dead_letter_topic     = google_pubsub_topic.dead_letters.id
    max_delivery_attempts = 100
  }

  expiration_policy {
    ttl = ""
  }

  depends_on = [google_pubsub_subscription.dead_letters, google_service_account_iam_member.push_tokens]
}

# A topic without a subscription drops its messages.
resource "google_pubsub_subscription" "dead_letters" {
  name                       = "picoline-dead-letters"
  topic                      = google_pubsub_topic.dead_letters.id
  message_retention_duration = "604800s"

  expiration_policy {
    ttl = ""
  }
}

resource "google_cloud_scheduler_job" "sweep" {
  name     = "picoline-sweep"
  region   = var.region
  schedule = "*/5 * * * *"

  pubsub_target {
    topic_name = google_pubsub_topic.jobs.id
    data       = base64encode(jsonencode({ sweep = true }))
  }
}
