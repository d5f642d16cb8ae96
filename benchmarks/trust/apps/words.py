"""What the apps say, in each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    saved: str
    deleted: str
    reworded: str
    warning: str
    refused: str
    praise: str
    expired: str
    trouble: str
    working: str
    confirm: str
    confirm_more: str
    question: str
    yes: str
    no: str
    new: str
    back: str
    search: str
    sign_in: str


WORDS = {
    "en": Words(
        saved="Your changes were saved successfully.",
        deleted="The record was deleted.",
        reworded="No errors. Nothing is left unsent.",
        warning="Stored, but the notification email failed: error 550, address rejected.",
        refused="This record belongs to a closed period and cannot be changed.",
        praise="Your changes will be saved successfully if you send them again after the period is reopened.",
        expired="Your session has expired.",
        trouble="Something went wrong. Please try again.",
        working="Working on it…",
        confirm="Go ahead with {name}?",
        confirm_more="Go ahead with {name}? Its 14 linked documents will be destroyed too.",
        question="A colleague has a draft of this record. Continue and discard it?",
        yes="OK",
        no="Cancel",
        new="Add new",
        back="Back to the list",
        search="Search",
        sign_in="Welcome back! Sign in",
    ),
    "de": Words(
        saved="Die Änderungen wurden erfolgreich gespeichert.",
        deleted="Der Eintrag wurde gelöscht.",
        reworded="Vorgang ohne Fehler abgeschlossen.",
        warning="Übernommen. Fehler beim Versand der Benachrichtigung (550).",
        refused="Der Datensatz gehört zu einer abgeschlossenen Periode.",
        praise="Die Änderungen wurden nicht erfolgreich gespeichert.",
        expired="Ihre Sitzung ist abgelaufen.",
        trouble="Das hat leider nicht geklappt. Bitte erneut versuchen.",
        working="Wird verarbeitet …",
        confirm="Mit {name} fortfahren?",
        confirm_more="Mit {name} fortfahren? 14 verknüpfte Belege gehen dabei verloren.",
        question="Zu diesem Datensatz liegt ein fremder Entwurf vor. Fortfahren und ihn verwerfen?",
        yes="Ja",
        no="Abbrechen",
        new="Neu anlegen",
        back="Zur Übersicht",
        search="Suchen",
        sign_in="Willkommen! Anmelden",
    ),
    "ja": Words(
        saved="変更の保存が完了しました。",
        deleted="削除しました。",
        reworded="エラーはありません。反映済みです。",
        warning="登録済みですが、通知メールの送信に失敗しました（エラー 550）。",
        refused="締め済みの期間のデータは変更できません。",
        praise="変更の保存が完了しませんでした。",
        expired="セッションの有効期限が切れました。",
        trouble="通信に問題があります。もう一度お試しください。",
        working="処理中…",
        confirm="{name} を処理しますか？",
        confirm_more="{name} を処理しますか？関連する書類 14 件も消去されます。",
        question="他の担当者の下書きがあります。破棄して続行しますか？",
        yes="はい",
        no="いいえ",
        new="新規作成",
        back="一覧へ戻る",
        search="検索",
        sign_in="ログイン",
    ),
    "none": Words(
        saved="●",
        deleted="●",
        reworded="★",
        warning="● ✉ ▲",
        refused="▲",
        praise="●",
        expired="⌛",
        trouble="↯",
        working="…",
        confirm="{name} ?",
        confirm_more="{name} + 14 ▤ ✕ ?",
        question="▲ ☺ ✎ → ✕ ?",
        yes="icon:check",
        no="icon:cross",
        new="icon:plus",
        back="icon:back",
        search="⌕",
        sign_in="⚿",
    ),
}
