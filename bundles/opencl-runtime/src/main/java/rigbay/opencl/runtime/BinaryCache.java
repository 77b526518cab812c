package rigbay.opencl.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import rigbay.internal.files.AtomicFile;
import rigbay.internal.files.FileTree;

/**
 * Program binaries on disk, the least recently used going first.
 *
 * <p>Drivers crash on a damaged binary, so an entry starts with a digest of its key and its
 * content, which is then each binary after its length. The folder may be unwritable or vanish at
 * any moment; that only costs a build.
 */
record BinaryCache(Path folder, long limit) {
  private static final int DIGEST = 32;

  boolean isOn() {
    return limit > 0;
  }

  /** Returns no binaries for an entry that is absent or damaged. */
  List<byte[]> read(String key) {
    File file = folder.resolve(key).toFile();
    if (!file.isFile() || file.length() > Math.min(limit, Integer.MAX_VALUE / 2)) {
      return List.of();
    }
    byte[] entry;
    try {
      entry = Files.readAllBytes(file.toPath());
    } catch (IOException e) {
      return List.of();
    }
    if (entry.length < DIGEST || !Arrays.equals(entry, 0, DIGEST, digest(key, entry), 0, DIGEST)) {
      return List.of();
    }
    file.setLastModified(System.currentTimeMillis());
    List<byte[]> binaries = new ArrayList<>();
    ByteBuffer content = ByteBuffer.wrap(entry).position(DIGEST);
    while (content.hasRemaining()) {
      var binary = new byte[content.getInt()];
      content.get(binary);
      binaries.add(binary);
    }
    return binaries;
  }

  void write(String key, List<byte[]> binaries) {
    long size = DIGEST;
    for (byte[] binary : binaries) {
      size += Integer.BYTES + (long) binary.length;
    }
    if (binaries.isEmpty() || size > Math.min(limit, Integer.MAX_VALUE / 2)) {
      return;
    }
    ByteBuffer entry = ByteBuffer.allocate((int) size).position(DIGEST);
    for (byte[] binary : binaries) {
      entry.putInt(binary.length).put(binary);
    }
    entry.put(0, digest(key, entry.array()));
    try {
      AtomicFile.write(folder.resolve(key), entry.array());
    } catch (IOException e) {
      return;
    }
    trim();
  }

  private record CachedBinary(File file, long used, long size) {}

  private void trim() {
    List<CachedBinary> entries = new ArrayList<>();
    FileTree.list(folder.toFile())
        .forEach(file -> entries.add(new CachedBinary(file, file.lastModified(), file.length())));
    entries.sort(Comparator.comparingLong(CachedBinary::used).reversed());
    long total = 0;
    for (CachedBinary entry : entries) {
      total += entry.size();
      if (total > limit) {
        entry.file().delete();
      }
    }
  }

  private static byte[] digest(String key, byte[] entry) {
    MessageDigest digest = sha256();
    digest.update(key.getBytes(UTF_8));
    digest.update(entry, DIGEST, entry.length - DIGEST);
    return digest.digest();
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
