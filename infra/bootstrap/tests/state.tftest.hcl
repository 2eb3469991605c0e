mock_provider "google" {}

variables {
  project = "example-project"
}

run "state_is_private_versioned_and_where_cloud_build_looks" {
  command = plan

  assert {
    condition     = google_storage_bucket.state.public_access_prevention == "enforced" && google_storage_bucket.state.versioning[0].enabled
    error_message = "State must be private, and an older version must be recoverable."
  }

  assert {
    condition     = strcontains(file("../../cloudbuild.yaml"), replace(google_storage_bucket.state.name, var.project, "$PROJECT_ID"))
    error_message = "cloudbuild.yaml names another state bucket."
  }
}
