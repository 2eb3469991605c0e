# Copy to terraform.tfvars. variables.tf has the rest.
project      = "example-project"
region       = "europe-west1"
alert_emails = ["operations@example.org"]

# At least one of firebase_project, google_audience and iap.
google_audience = "https://picoline.example.org"
allowed_emails  = ["@example.org"]
# firebase_project = "example-project"
# iap              = { domain = "picoline.example.org", members = ["domain:example.org"] }
