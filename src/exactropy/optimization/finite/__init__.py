"""Maximum entropy on a finite support: faces, the dual, its certificate and closed forms."""
