"""Speaking a speaker's lines in their base voice, with Piper."""

from pathlib import Path

import soundfile

from emofuse.demo.cast import BASE_VOICES, lines, random_for, speaker
from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import progress

VOICE_REPOSITORY = "rhasspy/piper-voices"


def speak_lines(name: str, folder: Path) -> None:
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice
    except ImportError as error:
        raise InputError("Rebuilding the demo needs the extra `synthesis`: pip install '.[synthesis]'") from error

    base_voice = BASE_VOICES[speaker(name).base_voice]
    model, config = (hf_hub_download(VOICE_REPOSITORY, base_voice + suffix) for suffix in (".onnx", ".onnx.json"))
    onnxruntime.set_seed(int(random_for(name, "synthesis").integers(2**31)))
    voice = PiperVoice.load(model, config)
    folder.mkdir(parents=True, exist_ok=True)
    for line in progress(lines(name), "lines"):
        (sentence,) = voice.synthesize(line.text)
        soundfile.write(folder / f"{line.id}.flac", sentence.audio_float_array, sentence.sample_rate)
