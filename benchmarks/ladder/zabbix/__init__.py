"""The Zabbix frontend, with the hosts and problems of a small company."""
