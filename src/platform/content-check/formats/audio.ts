import type { ContentSample } from '../content-sample.ts';
import { type Format, hasAt, skipZeros, startsWith, type Test } from '../format.ts';
import { programKind } from '../programs.ts';
import { isByteText, startsWithWord } from '../text-encodings.ts';
import {
  adtsFrame,
  commonMpegFrame,
  containsFrames,
  latmFrame,
  mpegFrame,
  startsWithFrames,
} from './audio-frames.ts';
import { isRiff } from './containers.ts';

/** The length of the ID3v2 tag at an offset, or 0. */
function tagLength(head: Buffer, at: number): number {
  if (!hasAt(head, at, 'ID3') || at + 10 > head.length || head.readUInt8(at + 3) > 4) return 0;
  const body = head.subarray(at + 6, at + 10).reduce((length, byte) => length * 128 + (byte & 0x7f), 0);
  const footer = head.readUInt8(at + 5) & 0x10 ? 10 : 0;
  return 10 + body + footer;
}

/** Where the sound begins, after any tags and padding. Cover art often puts that beyond the sample. */
function soundOffset(head: Buffer): number {
  let at = 0;
  for (let tags = 0; tags < 8 && tagLength(head, at) > 0; tags++) at += tagLength(head, at);
  return skipZeros(head, at);
}

function afterTags(test: Test): Test {
  return (sample) => test({ ...sample, head: sample.head.subarray(soundOffset(sample.head)) });
}

/** A tag that leaves too little of the sample to judge what follows, in a file that does go on. */
function isHiddenByTag({ head, size }: ContentSample): boolean {
  const length = tagLength(head, 0);
  return length > 0 && length < size && size > head.length && soundOffset(head) > head.length - 4096;
}

const isWave = isRiff('WAVE');
const isWave64 = startsWith('riff\x2e\x91\xcf\x11');
const isAdif = startsWithWord('ADIF');
const isRiffMidi = isRiff('RMID');

/** Some encoders put a WAV header, with format 0x55, before the frames. */
const isWrappedMp3: Test = (sample) =>
  isWave(sample) && hasAt(sample.head, 12, 'fmt ') && hasAt(sample.head, 20, '\x55\0');

export const mp3: Format = {
  name: 'MP3 audio',
  usual: 'mp3',
  matches: afterTags((sample) => startsWithFrames(sample.head, mpegFrame) || isWrappedMp3(sample)),
  // Players search past whatever lies between a tag and the first frame.
  resembles: (sample) => {
    const { head } = sample;
    if (tagLength(head, 0) > 0) return programKind(head.subarray(soundOffset(head))) === undefined;
    return containsFrames(head, commonMpegFrame) && !isByteText(sample);
  },
};

export const aac: Format = {
  name: 'AAC audio',
  usual: 'aac',
  matches: afterTags(
    (sample) =>
      startsWithFrames(sample.head, adtsFrame) || startsWithFrames(sample.head, latmFrame) || isAdif(sample),
  ),
  resembles: (sample) => isHiddenByTag(sample) || containsFrames(sample.head, adtsFrame),
};

export const flac: Format = {
  name: 'FLAC audio',
  usual: 'flac',
  matches: afterTags(startsWithWord('fLaC')),
  resembles: isHiddenByTag,
};

export const ogg: Format = { name: 'an Ogg file', usual: 'ogg', matches: afterTags(startsWith('OggS\0')) };

export const wav: Format = {
  name: 'WAV audio',
  usual: 'wav',
  matches: afterTags((sample) => isWave(sample) || isWave64(sample)),
};

export const aiff: Format = {
  name: 'AIFF audio',
  usual: 'aiff',
  matches: (sample) =>
    hasAt(sample.head, 0, 'FORM') &&
    (hasAt(sample.head, 8, 'AIFF') || hasAt(sample.head, 8, 'AIFC')) &&
    !isByteText(sample),
};

export const midi: Format = {
  name: 'a MIDI file',
  usual: 'mid',
  matches: (sample) => hasAt(sample.head, 0, 'MThd\0\0') || isRiffMidi(sample),
};

export const coreAudio: Format = { name: 'a Core Audio file (.caf)', matches: startsWith('caff\0\x01') };
export const amr: Format = {
  name: 'an AMR recording',
  matches: startsWith('#!AMR\n', '#!AMR-WB\n', '#!AMR_MC1.0\n'),
};
