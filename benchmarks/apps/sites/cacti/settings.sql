-- The devices are made up, so none is ever polled, pinged or asked over SNMP.
replace into settings (name, value) values
    ('poller_enabled', ''), ('snmp_version', '0'), ('availability_method', '0'), ('default_template', '0'),
    ('auth_method', '1'), ('selected_theme', 'modern'), ('i18n_language_support', '0'),
    ('log_destination', '1'), ('rrdtool_version', '1.7.2'), ('install_complete', '1');
update settings set value = '/bin/false' where name like 'path_snmp%' or name like 'path_spine%';
delete from settings where name = 'path_cactilog';
delete from automation_networks;
update automation_graph_rules set enabled = '';
update automation_tree_rules set enabled = '';
delete from sites
