<?php
// Writes the wiki's pages from content.json. It runs in MediaWiki's maintenance folder.
require __DIR__ . '/CommandLineInc.php';

$content = json_decode(file_get_contents(__DIR__ . '/content.json'), true);
$pages = $content['guides'];
foreach ($content['departments'] as $name => $facts) {
    $rows = array_map(fn($label) => "|-\n! $label\n| $facts[$label]\n", array_keys($facts));
    $pages[$name] = "{$name}の連絡先です。\n{| class=\"wikitable\"\n" . implode($rows) . '|}';
}
foreach ($content['offices'] as $name => $things) {
    $header = '! ' . implode(' !! ', array_keys($things[0])) . "\n";
    $rows = array_map(fn($thing) => "|-\n| " . implode(' || ', $thing) . "\n", $things);
    $pages[$name] = "== 備品 ==\n{| class=\"wikitable sortable\"\n$header" . implode($rows) . '|}';
}
for ($number = 1; $number <= $content['meetings']; $number++) {
    $pages[sprintf('第%03d回定例会', $number)] = "各部が進捗を報告した。\n[[Category:議事録]]";
}
$pages['Category:議事録'] = '定例会の議事録です。';
$pages['メインページ'] = "社内ウィキへようこそ。\n* [[:Category:議事録|議事録]]\n";
foreach (['guides' => '手引き', 'departments' => '部署', 'offices' => '拠点'] as $part => $heading) {
    $links = array_map(fn($name) => "* [[$name]]\n", array_keys($content[$part]));
    $pages['メインページ'] .= "== $heading ==\n" . implode($links);
}

$author = User::newFromName('Admin');
foreach ($pages as $name => $text) {
    $page = MediaWiki\MediaWikiServices::getInstance()->getWikiPageFactory()->newFromTitle(Title::newFromText($name));
    $page->doUserEditContent(new WikitextContent($text), $author, '初版');
    DeferredUpdates::doUpdates();
}
