# What each function may do. A grant is on the project only where the service offers nothing narrower.

locals {
  model_callers    = toset(var.gemini_model == "" ? [] : ["api", "worker"])
  ncbi_key_readers = toset(var.ncbi_api_key_version == null ? [] : ["api", "worker"])

  bucket_grants = {
    "api data"       = { bucket = google_storage_bucket.data.name, role = "roles/storage.objectUser" }
    "ingest data"    = { bucket = google_storage_bucket.data.name, role = "roles/storage.objectUser" }
    "worker data"    = { bucket = google_storage_bucket.data.name, role = "roles/storage.objectUser" }
    "ingest uploads" = { bucket = google_storage_bucket.uploads.name, role = "roles/storage.objectViewer" }
    "worker uploads" = { bucket = google_storage_bucket.uploads.name, role = google_project_iam_custom_role.purge.name }
    # A signed URL acts with its signer's rights.
    "api uploads" = { bucket = google_storage_bucket.uploads.name, role = "roles/storage.objectCreator" }
  }
}

resource "google_service_account" "function" {
  for_each = local.functions

  account_id   = "picoline-${each.key}"
  display_name = "Picoline: runs the ${each.key} function"
  depends_on   = [google_project_service.enabled]
}

resource "google_project_iam_custom_role" "purge" {
  role_id     = "picolinePurge"
  title       = "Picoline: delete objects without reading them"
  permissions = ["storage.objects.list", "storage.objects.delete"]
  depends_on  = [google_project_service.enabled]
}

resource "google_project_iam_custom_role" "call_model" {
  role_id     = "picolineCallModel"
  title       = "Picoline: call a model"
  permissions = ["aiplatform.endpoints.predict"]
  depends_on  = [google_project_service.enabled]
}

resource "google_storage_bucket_iam_member" "function" {
  for_each = local.bucket_grants

  bucket = each.value.bucket
  role   = each.value.role
  member = google_service_account.function[split(" ", each.key)[0]].member
}

resource "google_project_iam_member" "firestore" {
  for_each = local.functions

  project = var.project
  role    = "roles/datastore.user"
  member  = google_service_account.function[each.key].member

  condition {
    title      = "Picoline's database only"
    expression = "resource.name == \"projects/${var.project}/databases/${google_firestore_database.records.name}\""
  }
}

resource "google_project_iam_member" "model" {
  for_each = local.model_callers

  project = var.project
  role    = google_project_iam_custom_role.call_model.name
  member  = google_service_account.function[each.key].member
}

resource "google_pubsub_topic_iam_member" "jobs" {
  for_each = local.functions

  topic  = google_pubsub_topic.jobs.id
  role   = "roles/pubsub.publisher"
  member = google_service_account.function[each.key].member
}

resource "google_pubsub_topic_iam_member" "events" {
  topic  = google_pubsub_topic.events.id
  role   = "roles/pubsub.publisher"
  member = google_service_account.function["worker"].member
}

resource "google_pubsub_topic_iam_member" "event_subscriber" {
  for_each = var.event_subscribers

  topic  = google_pubsub_topic.events.id
  role   = "roles/pubsub.subscriber"
  member = each.key
}

# Runtime credentials hold no private key, so the api signs upload URLs through signBlob, as itself.
resource "google_service_account_iam_member" "signer" {
  service_account_id = google_service_account.function["api"].name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = google_service_account.function["api"].member
}

resource "google_secret_manager_secret_iam_member" "ncbi_api_key" {
  for_each = local.ncbi_key_readers

  secret_id = google_secret_manager_secret.ncbi_api_key.id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.function[each.key].member
}
