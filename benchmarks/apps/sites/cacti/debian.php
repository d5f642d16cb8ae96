<?php
$database_type = 'mysql';
$database_default = 'cacti';
$database_hostname = getenv('APP_DATA') . '/mariadb.sock';
$database_username = 'root';
$database_password = '';
$database_port = '3306';
$database_retries = 1;
$database_ssl = $database_persist = false;
$database_ssl_key = $database_ssl_cert = $database_ssl_ca = '';
$poller_id = 1;
$url_path = '/cacti/'; // at the root, the import page makes a wrong address
$cacti_session_name = 'Cacti';
$cacti_db_session = false;
$path_csrf_secret = getenv('APP_DATA') . '/csrf-secret.php';
$proxy_headers = null;
