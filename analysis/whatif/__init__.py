"""What-if: seasons replayed under another policy, after "Replaying the NBA" (Sandholtz and Bornn)."""
