import { hasAt } from './format.ts';

const MACH_O = ['\xfe\xed\xfa\xce', '\xfe\xed\xfa\xcf', '\xce\xfa\xed\xfe', '\xcf\xfa\xed\xfe'];
/** x86, x64, ARM, Thumb-2, ARM64 and Itanium. */
const COFF_MACHINES = new Set([0x14c, 0x8664, 0x1c0, 0x1c4, 0xaa64, 0x200]);

/** Names the kind of compiled program that begins with these bytes, if any does. */
export function programKind(head: Buffer): string | undefined {
  if (isPortableExecutable(head)) return 'a Windows executable (EXE or DLL)';
  if (hasAt(head, 0, '\x7fELF')) return 'a Linux executable (ELF)';
  if (MACH_O.some((magic) => hasAt(head, 0, magic))) return 'a macOS executable (Mach-O)';
  if (hasAt(head, 0, '\xca\xfe\xba\xbe') || hasAt(head, 0, '\xca\xfe\xba\xbf')) {
    // The two share a signature. Next comes a count of architectures, or a Java version from 45 up.
    return (head[7] ?? 0) < 45 ? 'a macOS executable (Mach-O)' : 'a Java class';
  }
  if (hasAt(head, 0, '\0asm')) return 'a WebAssembly module';
  if (hasAt(head, 0, 'dex\n0') && head[7] === 0) return 'an Android executable (DEX)';
  if (hasAt(head, 0, 'BC\xc0\xde')) return 'LLVM bitcode';
  if (hasAt(head, 0, '!<arch>\n/')) return 'a static library';
  if (hasAt(head, 1, '\r\r\n') && hasAt(head, 5, '\0\0\0')) return 'Python bytecode';
  if (isCoffObject(head)) return 'a Windows object file (COFF)';
  if (isWindowsInstaller(head)) return 'a Windows installer (MSI)';
  return undefined;
}

/** Text may begin with "MZ" too, so this follows the pointer to the real header. */
function isPortableExecutable(head: Buffer): boolean {
  return hasAt(head, 0, 'MZ') && head.length >= 64 && hasAt(head, head.readUInt32LE(60), 'PE\0\0');
}

function isCoffObject(head: Buffer): boolean {
  if (head.length < 28) return false;
  if (hasAt(head, 0, '\0\0\xff\xff')) return COFF_MACHINES.has(head.readUInt16LE(6));
  // No optional header, and then a section name such as ".text".
  return COFF_MACHINES.has(head.readUInt16LE(0)) && hasAt(head, 16, '\0\0') && hasAt(head, 20, '.');
}

export const COMPOUND_FILE_SIGNATURE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';

/** An installer is a compound file, as an old Word document is. The class of its root entry tells them apart. */
function isWindowsInstaller(head: Buffer): boolean {
  if (head.length < 512 || !hasAt(head, 0, COMPOUND_FILE_SIGNATURE)) return false;
  const rootEntry = (head.readUInt32LE(48) + 1) * 2 ** head.readUInt16LE(30);
  return hasAt(head, rootEntry + 80, '\x84\x10\x0c\0\0\0\0\0\xc0\0\0\0\0\0\0\x46');
}
