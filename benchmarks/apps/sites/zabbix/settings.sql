-- No server runs, so the pages do not ask after one. A map would fetch its tiles from the internet.
update config set server_check_interval = 0, geomaps_tile_provider = '', default_timezone = 'UTC';
-- The one language that needs no locale on the machine.
update config set default_lang = 'en_GB';
-- Zabbix would make this key on first use, and a reset would then end every login.
update config set session_key = md5(rand());
delete from hstgrp where not internal;
-- Of the stock dashboards, only the one that follows the sign-in stays.
delete from dashboard where dashboardid <> 1;
delete from dashboard_page where dashboardid <> 1;
delete from widget where dashboard_pageid not in (select dashboard_pageid from dashboard_page);
delete from widget_field where widgetid not in (select widgetid from widget)
