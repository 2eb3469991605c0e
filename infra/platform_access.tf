# The accounts that build and call the functions, and what Google's service agents need.

locals {
  pubsub_agent = "serviceAccount:service-${data.google_project.this.number}@gcp-sa-pubsub.iam.gserviceaccount.com"
  iap_agent    = "serviceAccount:service-${data.google_project.this.number}@gcp-sa-iap.iam.gserviceaccount.com"
}

resource "google_service_account" "build" {
  account_id   = "picoline-build"
  display_name = "Picoline: builds the functions' images"
  depends_on   = [google_project_service.enabled]
}

resource "google_project_iam_member" "build_logs" {
  project = var.project
  role    = "roles/logging.logWriter"
  member  = google_service_account.build.member
}

# Google copies each zip to a bucket that it creates on first use, so the grant goes by name.
resource "google_project_iam_member" "build_sources" {
  project = var.project
  role    = "roles/storage.objectViewer"
  member  = google_service_account.build.member

  condition {
    title = "Function sources only"
    expression = join(" || ", [
      for prefix in ["gcf-v2-sources-", "gcf-v2-uploads-", "run-sources-", google_storage_bucket.source.name] :
      "resource.name.startsWith(\"projects/_/buckets/${prefix}\")"
    ])
  }
}

resource "google_artifact_registry_repository_iam_member" "build" {
  repository = google_artifact_registry_repository.images.name
  location   = var.region
  role       = "roles/artifactregistry.writer"
  member     = google_service_account.build.member
}

resource "google_service_account" "trigger" {
  account_id   = "picoline-trigger"
  display_name = "Picoline: delivers uploads to ingest"
  depends_on   = [google_project_service.enabled]
}

resource "google_project_iam_member" "trigger" {
  project = var.project
  role    = "roles/eventarc.eventReceiver"
  member  = google_service_account.trigger.member
}

data "google_storage_project_service_account" "agent" {
  depends_on = [google_project_service.enabled]
}

# Eventarc creates the topic that Cloud Storage publishes to, so it cannot be named here.
resource "google_project_iam_member" "storage_agent" {
  project = var.project
  role    = "roles/pubsub.publisher"
  member  = data.google_storage_project_service_account.agent.member
}

resource "google_service_account" "push" {
  account_id   = "picoline-push"
  display_name = "Picoline: delivers jobs to the worker"
  depends_on   = [google_project_service.enabled]
}

resource "google_service_account_iam_member" "push_tokens" {
  for_each = { push = google_service_account.push.name, trigger = google_service_account.trigger.name }

  service_account_id = each.value
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = local.pubsub_agent

  depends_on = [google_pubsub_topic.jobs]
}

resource "google_pubsub_topic_iam_member" "dead_letters" {
  topic  = google_pubsub_topic.dead_letters.id
  role   = "roles/pubsub.publisher"
  member = local.pubsub_agent
}

resource "google_pubsub_subscription_iam_member" "dead_lettering" {
  subscription = google_pubsub_subscription.worker.id
  role         = "roles/pubsub.subscriber"
  member       = local.pubsub_agent
}
