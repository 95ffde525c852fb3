"""What Deno runs as an export is made. Nothing here is imported by the rest."""
