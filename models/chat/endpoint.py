"""One OpenAI-compatible endpoint. This module is slow to import, so the gateway loads it on first use."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletion
from pydantic import ValidationError

from ...connections.http import async_client
from ...connections.network import Network, cause_of
from ..errors import CutOff, ModelError, TooLong
from ..quoting import clip, quote_json, tokens_in
from .providers import Refusal, address_of, fits_strict_limits, host_of, takes_temperature, text_in
from .question import Question, R, Text

REPLY_FORMATS = ("json_schema", "json_object", "text")  # the strictest first
_ABOUT_FORMAT = r"response.format|schema|json.(object|mode)|structured|grammar|guided|invalid.argument"
_KEYLESS = "none"
_DRAWING_TEMPERATURE = 0.6
_ALWAYS_FITS = 1_500  # tokens; no server's context is smaller
_MOST_SCHEMAS = 1_000  # remembered as refused


class Endpoint:
    def __init__(
        self, model: str, base_url: str, key: str | None, timeout: float, network: Network | None
    ) -> None:
        """The embedded model has no `network`."""
        self.model, self.timeout, self.embedded = model, timeout, network is None
        self.context: int | None = None  # in tokens, once the server has said it
        self._address, self._key = address_of(base_url), key
        self.label = "The local model" if self.embedded else f"The model {model} at {host_of(base_url)}"
        self._http = async_client(network) if network else httpx2.AsyncClient(trust_env=False)
        self._client = openai.AsyncOpenAI(
            base_url=self._address.base,
            api_key=key or _KEYLESS,
            default_query=self._address.query,
            default_headers={"api-key": key} if key and self._address.is_azure else None,
            timeout=timeout,
            max_retries=0,
            http_client=self._http,
        )
        self._temperature = takes_temperature(model)
        self._formats: dict[int, int] = {}  # by a schema's hash, the first that was not refused for it
        self._may_be_ollama = not self.embedded

    async def ask(self, question: Question[R]) -> R:
        messages = question.messages()
        text = await self._complete(question, messages)
        if question.reply is Text:
            return question.reply(text=text)
        try:
            return question.reply.model_validate_json(_json_part(text))
        except ValidationError as error:
            # Some endpoints accept a schema and ignore it, so the second try spells it out.
            again = f"That reply is not valid ({_cause(error)}). {_spelled_out(question)}"
            messages += [{"role": "assistant", "content": text or "{}"}, {"role": "user", "content": again}]
        try:
            return question.reply.model_validate_json(_json_part(await self._complete(question, messages)))
        except ValidationError as error:
            raise ModelError(f"{self.label} twice gave an unusable reply ({_cause(error)}).") from None

    async def close(self) -> None:
        await self._client.close()

    async def transcribe(self, wav: bytes, hint: str) -> str:
        create = self._client.audio.transcriptions.create
        try:
            reply = await self._answer(
                lambda: create(model=self.model, file=("request.wav", wav), prompt=hint)
            )
        except Refusal as refusal:
            raise self._explained(refusal) from None
        if not isinstance(text := getattr(reply, "text", None), str):
            raise ModelError(f"{self.label} did not send a transcription. Check SHOWONCE_SPEECH_MODEL.")
        return text.strip()

    async def _answer(self, send: Callable[[], Awaitable[object]]) -> object:
        """A server that is busy is asked again, when it says. Raises Refusal."""
        for retry in count():
            try:
                return await self._once(send)
            except Refusal as refusal:
                if self.embedded or (pause := refusal.pause_before(retry)) is None:
                    raise
                await asyncio.sleep(pause)
            except openai.APIConnectionError as error:
                if self.embedded:
                    hint = "Its process ended; is there enough memory?"
                    raise ModelError(f"{self.label} could not be reached. {hint}") from None
                if retry:  # a kept connection may have ended meanwhile
                    raise ModelError(
                        f"{self.label} could not be reached: {cause_of(error)}. Check OPENAI_BASE_URL."
                    ) from None
        return None

    async def _once(self, send: Callable[[], Awaitable[object]]) -> object:
        try:
            async with asyncio.timeout(self.timeout):
                answer = await send()
        except (TimeoutError, openai.APITimeoutError):
            raise ModelError(
                f"{self.label} did not answer within {self.timeout:g} s (see SHOWONCE_MODEL_TIMEOUT)."
            ) from None
        except openai.APIStatusError as error:
            raise Refusal.of(error.status_code, error.body, error.response.headers) from None
        except json.JSONDecodeError:
            return None
        for part in (answer, *(getattr(answer, "choices", None) or ())):
            if error := getattr(part, "error", None):
                raise Refusal.of(200, error, {})
        return answer

    async def _complete(self, question: Question[R], messages: list[Any]) -> str:
        completion = await self._negotiate(question, messages)
        if not isinstance(completion, ChatCompletion) or not completion.choices:
            raise ModelError(f"{self.label} did not send a chat completion. Check OPENAI_BASE_URL.")
        choice = completion.choices[0]
        if choice.finish_reason == "content_filter":
            raise ModelError(f"{self.label} held its reply back by its content filter.")
        if not choice.message:
            raise ModelError(f"{self.label} did not send a chat completion. Check OPENAI_BASE_URL.")
        if choice.message.refusal:
            raise ModelError(f"{self.label} declined: {clip(choice.message.refusal, 200)}")
        if choice.finish_reason in ("length", "model_length"):
            raise CutOff(f"{self.label} ran out of tokens before it finished its reply.")
        return text_in(choice.message.content)

    async def _negotiate(self, question: Question[R], messages: list[Any]) -> object:
        schema = hash(json.dumps(question.reply.model_json_schema()))
        level = self._formats.get(schema, 0)
        while True:
            request = self._request(question, messages, level)
            try:
                completion = await self._answer(partial(self._client.chat.completions.create, **request))
            except Refusal as refusal:
                is_mendable = refusal.status in (400, 422) and not refusal.is_too_long
                if is_mendable and "temperature" in request and refusal.says("temperature"):
                    self._temperature = False
                elif is_mendable and "response_format" in request and refusal.says(_ABOUT_FORMAT):
                    level += 1
                else:
                    raise self._explained(refusal) from None
            else:
                if level and len(self._formats) < _MOST_SCHEMAS:
                    self._formats[schema] = level
                await self._require_all_read(request["messages"], completion)
                return completion

    async def _require_all_read(self, messages: list[Any], completion: object) -> None:
        """Ollama drops what does not fit, the oldest first, and answers as if it had read it all."""
        texts = [text_in(one["content"]) for one in messages]
        if (sent := tokens_in("".join(texts))) <= _ALWAYS_FITS or self.embedded:
            return
        self.context = await self._ollamas_context() or self.context
        read = getattr(getattr(completion, "usage", None), "prompt_tokens", None) or 0
        if sent > (self.context or sent) or _ALWAYS_FITS / 4 < read < sent / 4:
            raise TooLong(
                f"{self.label} reads only about {self.context or read:,} tokens at once, "
                "and this needs up to "
                f"{sent:,}, so its reply was not used. Give it a larger context (in Ollama: "
                "Settings, Context length)."
            )

    async def _ollamas_context(self) -> int | None:
        if self._may_be_ollama and (root := self._address.base.removesuffix("/v1")) != self._address.base:
            with suppress(httpx2.TransportError):
                key = {"Authorization": f"Bearer {self._key}"} if self._key else {}
                answer = await self._http.get(f"{root}/api/ps", headers=key, timeout=10)
                try:
                    loaded = {
                        one["name"].lower(): one.get("context_length") for one in answer.json()["models"]
                    }
                    return loaded.get(self.model.lower()) or loaded.get(f"{self.model.lower()}:latest")
                except (ValueError, LookupError, TypeError):
                    self._may_be_ollama = False
        return None

    def _request(self, question: Question[R], messages: list[Any], level: int) -> dict[str, Any]:
        request: dict[str, Any] = {
            "model": self.model,
            "messages": messages,
            "extra_body": self._address.body,
        }
        kind = None if question.reply is Text else REPLY_FORMATS[level]
        if kind == "json_schema":
            schema = question.reply.model_json_schema()
            strict = question.strict and (self.embedded or fits_strict_limits(schema))
            request["response_format"] = {
                "type": kind,
                "json_schema": {"name": "reply", "strict": strict, "schema": schema},
            }
        elif kind:
            system = {"role": "system", "content": f"{question.instructions}\n{_spelled_out(question)}"}
            request["messages"] = [system, *messages[1:]]
        if kind == "json_object":
            request["response_format"] = {"type": kind}
        if self._temperature:
            request["temperature"] = 0
        if self.embedded:
            request["max_tokens"] = question.reply_limit
        if self.embedded and question.seed:
            request |= {"seed": question.seed, "temperature": _DRAWING_TEMPERATURE}
        return request

    def _explained(self, refusal: Refusal) -> ModelError:
        said = clip(refusal.words.replace(self._key, "***") if self._key else refusal.words, 200).rstrip(".")
        if refusal.status == 401:  # whose words may quote a part of the key
            return ModelError(f"{self.label} refused access (HTTP 401). Check OPENAI_API_KEY.")
        if refusal.is_too_long:
            return TooLong(f"{self.label} cannot read this much at once: {said}.")
        hints = {403: " Check OPENAI_API_KEY.", 404: " Check SHOWONCE_MODEL and OPENAI_BASE_URL."}
        return ModelError(
            f"{self.label} answered HTTP {refusal.status}: {said}.{hints.get(refusal.status, '')}"
        )


def _spelled_out(question: Question[R]) -> str:
    schema = quote_json(question.reply.model_json_schema())
    return f"Reply with one JSON object that fits this schema: {schema}"


def _json_part(text: str) -> str:
    """Without the reasoning or code fence that an unconstrained model puts around its reply."""
    text = text.strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2]
    return text[text.find("{") : text.rfind("}") + 1]


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    return clip(f"{'.'.join(map(str, first['loc'])) or 'reply'}: {first['msg']}", 200)
