"""Whisper's encoder on several clips at once. Its own `forward` insists on 30 s, most of which would be padding."""

from typing import Any

import torch
from torch.nn.functional import gelu, linear, pad, scaled_dot_product_attention


class PackedWhisper(torch.nn.Module):
    """The clips' frames are joined for the linear layers, and attention stays within each clip."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, spectrograms: list[torch.Tensor]) -> list[torch.Tensor]:
        """The input of the first layer, and the output of each."""
        encoder = self.encoder
        convolved = [_convolved(encoder.conv2, _convolved(encoder.conv1, each.T)) for each in spectrograms]
        lengths = [len(each) for each in convolved]
        states = [torch.cat([each + encoder.embed_positions.weight[: len(each)] for each in convolved])]
        for layer in encoder.layers:
            state = states[-1] + _attended(layer.self_attn, layer.self_attn_layer_norm(states[-1]), lengths)
            states.append(state + layer.fc2(gelu(layer.fc1(layer.final_layer_norm(state)))))
        if len(encoder.layers) == encoder.config.encoder_layers:
            states[-1] = encoder.layer_norm(states[-1])
        return states


def _convolved(convolution: Any, frames: torch.Tensor) -> torch.Tensor:
    """As a matrix product, since PyTorch prepares a convolution anew for each length."""
    windows = pad(frames, (0, 0, 1, 1)).unfold(0, 3, convolution.stride[0]).flatten(1)
    return gelu(linear(windows, convolution.weight.flatten(1), convolution.bias))


def _attended(attention: Any, state: torch.Tensor, lengths: list[int]) -> torch.Tensor:
    state = state.to(attention.q_proj.weight.dtype)
    by_head = (
        projection(state).unflatten(1, (attention.num_heads, -1)).transpose(0, 1)[None].split(lengths, dim=2)
        for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
    )
    mixed = [scaled_dot_product_attention(*own)[0].transpose(0, 1).flatten(1) for own in zip(*by_head, strict=True)]
    return attention.out_proj(torch.cat(mixed))
