"""What Airflow is seeded with. The tasks that read take their answers from here."""

REGIONS = ["apac", "emea", "latam", "nordics", "us"]
# name: value, description
VARIABLES = {
    f"{team}_{setting}": (value, f"{meaning} for {team}")
    for n, team in enumerate(["ads", "billing", "crm", "finance", "hr", "orders", "search", "support", "web"])
    for setting, value, meaning in [
        ("alert_email", f"{team}-oncall@example.com", "Who is alerted"),
        ("batch_size", str(250 + 125 * n), "Rows in a batch"),
        ("bucket", f"example-{team}-exports", "Export bucket"),
        ("cutoff", f"{10 + n}:30 UTC", "Daily cutoff"),
        ("owner", f"{team.title()} data team", "Owning team"),
        ("retention", f"{30 + 15 * n} days", "Retention"),
        ("schema", f"{team}_prod", "Warehouse schema"),
    ]
}
# name: type, host, port
CONNECTIONS = {
    f"{system}_{region}": (kind, f"{system}-{n + 1}.{region}.example.com", port + n)
    for system, kind, port in [
        ("archive", "generic", 2200),
        ("mail", "smtp", 2525),
        ("warehouse", "generic", 5432),
    ]
    for n, region in enumerate(REGIONS)
}
# name: slots
POOLS = {"api_calls": 8, "backfills": 4, "exports": 6, "ml_training": 2, "reporting": 12, "warehouse": 16}
# name: owner, schedule
DAGS = {
    f"{job}_{region}": (owner, f"{10 * n} {hour} * * *")
    for hour, (job, owner) in enumerate(
        [
            ("backup_files", "ann"),
            ("clean_events", "bo"),
            ("export_invoices", "cy"),
            ("import_prices", "dee"),
            ("load_orders", "ann"),
            ("mail_digest", "bo"),
            ("refresh_stock", "cy"),
            ("score_leads", "dee"),
            ("sync_customers", "ann"),
            ("train_forecast", "bo"),
            ("weigh_parcels", "cy"),
        ]
    )
    for n, region in enumerate(REGIONS)
}
