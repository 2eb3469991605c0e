# `terraform test` loads this file for every test in this folder.
project          = "example-project"
alert_emails     = ["operations@example.org"]
firebase_project = "example-project"
zip_folder       = "tests/zips"
region           = "europe-west1"

# A developer's terraform.tfvars must not decide these.
google_audience            = ""
allowed_emails             = []
iap                        = null
browser_origins            = []
gemini_model               = "some-model"
gemini_requests_per_minute = 480
ncbi_api_key_version       = null
