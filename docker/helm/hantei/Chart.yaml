apiVersion: v2
name: hantei
description: Authoritative hit validation, as an Agones Fleet or a plain Deployment
type: application
version: 0.2.0
appVersion: 0.2.0
