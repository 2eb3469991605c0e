locals {
  channels = [for channel in google_monitoring_notification_channel.email : channel.name]

  metric_alerts = {
    dead_letters = {
      title   = "Picoline: dead letters"
      advice  = "The worker refused a message every time. Its job is still stored, and a sweep offers it again."
      aligner = "ALIGN_MAX"
      above   = 0
      filter = [
        "resource.type = \"pubsub_subscription\"",
        "resource.labels.subscription_id = \"${google_pubsub_subscription.dead_letters.name}\"",
        "metric.type = \"pubsub.googleapis.com/subscription/num_undelivered_messages\"",
      ]
    }
    server_errors = {
      title   = "Picoline: server errors"
      advice  = "A function keeps failing. Events for ingest are retried for 24 hours only."
      aligner = "ALIGN_SUM"
      above   = 2
      filter = [
        "resource.type = \"cloud_run_revision\"",
        "resource.labels.service_name = starts_with(\"picoline-\")",
        "metric.type = \"run.googleapis.com/request_count\"",
        "metric.labels.response_code_class = \"5xx\"",
      ]
    }
  }
}

resource "google_monitoring_notification_channel" "email" {
  for_each = var.alert_emails

  display_name = "Picoline: ${each.key}"
  type         = "email"
  labels       = { email_address = each.key }
  depends_on   = [google_project_service.enabled]
}

resource "google_monitoring_alert_policy" "metric" {
  for_each = local.metric_alerts

  display_name          = each.value.title
  combiner              = "OR"
  notification_channels = local.channels

  conditions {
    display_name = each.value.title

    condition_threshold {
      filter          = join(" AND ", each.value.filter)
      comparison      = "COMPARISON_GT"
      threshold_value = each.value.above
      duration        = "0s"

      aggregations {
        alignment_period   = "300s"
        per_series_aligner = each.value.aligner
      }
    }
  }

  documentation {
    content = "${each.value.advice} See docs/deploying.md."
  }
}

resource "google_monitoring_alert_policy" "failed_jobs" {
  display_name          = "Picoline: a job failed"
  combiner              = "OR"
  notification_channels = local.channels

  conditions {
    display_name = "A job ran out of attempts"

    condition_matched_log {
      filter = join(" AND ", [
        "resource.type = \"cloud_run_revision\"",
        "resource.labels.service_name = \"${local.service_names.worker}\"",
        "severity >= ERROR",
        "jsonPayload.job_id:*",
      ])
    }
  }

  alert_strategy {
    notification_rate_limit {
      period = "3600s"
    }
  }

  documentation {
    content = "The job's record holds the reason. See docs/deploying.md."
  }
}
