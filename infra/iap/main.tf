# An HTTPS load balancer with Identity-Aware Proxy, in front of one Cloud Run service.

terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

variable "project_number" { type = string }
variable "region" { type = string }
variable "service" { type = string }
variable "domain" { type = string }
variable "members" { type = set(string) }

resource "google_compute_region_network_endpoint_group" "this" {
  name                  = var.service
  region                = var.region
  network_endpoint_type = "SERVERLESS"

  cloud_run {
    service = var.service
  }
}

resource "google_compute_backend_service" "this" {
  name                  = var.service
  load_balancing_scheme = "EXTERNAL_MANAGED"

  backend {
    group = google_compute_region_network_endpoint_group.this.id
  }

  iap {
    enabled = true
  }
}

resource "google_iap_web_backend_service_iam_member" "user" {
  for_each = var.members

  web_backend_service = google_compute_backend_service.this.name
  role                = "roles/iap.httpsResourceAccessor"
  member              = each.key
}

resource "google_compute_url_map" "this" {
  name            = var.service
  default_service = google_compute_backend_service.this.id
}

resource "google_compute_managed_ssl_certificate" "this" {
  # A certificate in use cannot be deleted, so another domain gets another name.
  name = "${var.service}-${substr(sha256(var.domain), 0, 8)}"

  managed {
    domains = [var.domain]
  }

  lifecycle {
    create_before_destroy = true
  }
}

resource "google_compute_target_https_proxy" "this" {
  name             = var.service
  url_map          = google_compute_url_map.this.id
  ssl_certificates = [google_compute_managed_ssl_certificate.this.id]
}

resource "google_compute_global_address" "this" {
  name = var.service
}

resource "google_compute_global_forwarding_rule" "this" {
  name                  = var.service
  load_balancing_scheme = "EXTERNAL_MANAGED"
  ip_address            = google_compute_global_address.this.id
  port_range            = "443"
  target                = google_compute_target_https_proxy.this.id
}

output "audience" {
  value = "/projects/${var.project_number}/global/backendServices/${google_compute_backend_service.this.generated_id}"
}

output "address" {
  value = google_compute_global_address.this.address
}
