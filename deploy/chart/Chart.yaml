apiVersion: v2
name: hearsay
description: Hearsay realms, lasting on volumes or as an Agones fleet
version: 0.1.0
appVersion: 0.1.0
