"""The headline systems of one study: what each is made of, and which is saved."""

from dataclasses import dataclass, field

from emofuse.systems.base import VoiceSystem


@dataclass(frozen=True)
class FusedSystem:
    method: str  # a kind of Fusion
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Lineup:
    voice: dict[str, VoiceSystem]
    fusions: dict[str, FusedSystem]
    plain_forms: dict[str, str]  # of each speaker-normalised system
    final: str
    notes: dict[str, str]  # for a system's rows in every table
    remarks: tuple[str, ...]  # for `emofuse check` and the report
    further_words: dict[str, str] = field(default_factory=dict)  # the recogniser of each word system but `words`
    voice_alone: str | None = None  # the system that is made of every plain voice system

    @property
    def final_parts(self) -> tuple[str, ...]:
        return self.fusions[self.final].parts if self.final in self.fusions else (self.final,)

    @property
    def plain_voice(self) -> list[str]:
        return [name for name in self.voice if name not in self.plain_forms]
