<?php
$data = getenv('APP_DATA');

$wgSitename = '社内ウィキ';
$wgLanguageCode = 'ja';
$wgServer = 'http://' . ($_SERVER['HTTP_HOST'] ?? '127.0.0.1');
$wgScriptPath = '';
$wgUsePathInfo = false;
$wgLogos = ['1x' => '/resources/assets/change-your-logo.svg'];
$wgSecretKey = str_repeat('benchmark', 8);
$wgGroupPermissions['*']['edit'] = false;
$wgRateLimits = [];
wfLoadSkin('Vector');
$wgDefaultSkin = 'vector';
wfLoadExtension('WikiEditor');

$wgDBtype = 'sqlite';
$wgDBname = 'wiki';
$wgSQLiteDataDir = $data;

// Logins have a file of their own, which a reset leaves alone. No content is cached, since it would go stale.
$wgObjectCaches[CACHE_DB] = [
    'class' => SqlBagOStuff::class,
    'server' => [
        'type' => 'sqlite',
        'dbname' => 'wikicache',
        'tablePrefix' => '',
        'variables' => ['synchronous' => 'OFF'],
        'dbDirectory' => $data,
        'trxMode' => 'IMMEDIATE',
        'flags' => 0,
    ],
];
$wgSessionCacheType = CACHE_DB;
$wgObjectCacheSessionExpiry = 86400;
$wgMainCacheType = $wgParserCacheType = CACHE_NONE;
$wgCacheDirectory = "$data/cache";

$wgEnableUploads = true;
$wgUploadDirectory = "$data/images";
$wgUploadPath = '/img_auth.php';

// Only a task that asks for it changes the watchlist.
foreach (['watchcreations', 'watchdefault', 'watchuploads'] as $option) {
    $wgDefaultUserOptions[$option] = 0;
}

$wgPingback = $wgEnableEmail = $wgUseInstantCommons = false;
$wgDBerrorLog = "$data/errors.log";
$wgDebugLogGroups = ['exception' => "$data/errors.log"];
