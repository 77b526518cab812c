package rigbay.core.history;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rigbay.internal.text.Fields;
import rigbay.os.SharedFile;
import rigbay.os.SharedFileException;
import rigbay.os.ShortageException;

/**
 * A ring of numbered entries. Each has its ending, its number and its beginning in a room of its
 * own, so no writer waits for another, and an ending needs no new space on the disk. An entry that
 * is locked is not overwritten.
 *
 * <p>No method that writes ever fails: a job matters more than its entry.
 */
public final class HistoryFile {
  /** How many entries it keeps. */
  public static final int ENTRIES = 8192;

  private static final String NAME = "history";
  private static final int ROOM = 1024;
  private static final int ENDING = 56;
  private static final int NUMBER = 20;
  private static final int READ_AT_ONCE = 256 * ROOM;
  private static final long HIGHEST_NUMBER = 1L << 56;
  private static final int MOST_TRIES = 1024;

  /** An entry, locked for as long as any process has this file open. */
  public record OpenEntry(SharedFile file, long number) {
    public void end(Ending ending) {
      try {
        file.write(start(number), padded(ending.line(), ENDING));
      } catch (SharedFileException | ShortageException e) {
        // It will read as lost.
      }
    }

    /** Returns the descriptor, placed where the ending goes. */
    public int descriptor() {
      return file.descriptorAt(start(number));
    }
  }

  /** An entry as it was read. */
  record StoredEntry(long number, Beginning beginning, @Nullable Ending ending) {}

  private HistoryFile() {}

  /**
   * Writes an entry. The caller closes the claim's file.
   *
   * @param former the number of an entry that this one replaces, or zero
   */
  public static @Nullable OpenEntry add(
      SharedFile.Opener folder, Beginning beginning, long former) {
    SharedFile file = null;
    try {
      file = requireNonNull(folder.open(NAME, SharedFile.Access.WRITE));
      long number =
          former != 0 && isAt(file, former) && file.tryLock(start(former), ROOM)
              ? former
              : claimNext(file);
      ByteBuffer room =
          ByteBuffer.allocate(ROOM)
              .put(padded(Ending.START, ENDING))
              .put(padded(Long.toString(number), NUMBER))
              .put(beginning.line(ROOM - ENDING - NUMBER));
      file.write(start(number), room.array());
      var claim = new OpenEntry(file, number);
      file = null;
      return claim;
    } catch (SharedFileException | ShortageException e) {
      return null;
    } finally {
      if (file != null) {
        file.close();
      }
    }
  }

  /** Ends an entry that is not locked, unless a later one has taken its room. */
  public static void end(SharedFile.Opener folder, long number, Ending ending) {
    try (SharedFile file = requireNonNull(folder.open(NAME, SharedFile.Access.WRITE))) {
      if (file.tryLock(start(number), ROOM) && isAt(file, number)) {
        new OpenEntry(file, number).end(ending);
      }
    } catch (SharedFileException | ShortageException e) {
      // Its end stays unknown.
    }
  }

  /** Says why no lease is remembered, if the file is not one that this Rigbay can use. */
  public static Optional<String> damage(SharedFile.Opener folder) {
    try (SharedFile file = openToRead(folder)) {
      if (file != null) {
        head(file);
      }
      return Optional.empty();
    } catch (SharedFileException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  static @Nullable SharedFile openToRead(SharedFile.Opener folder) {
    return folder.open(NAME, SharedFile.Access.READ);
  }

  /** Returns the entries that are whole, but for those whose ending is before a time. */
  static List<StoredEntry> read(SharedFile file, Instant since) {
    head(file);
    List<StoredEntry> entries = new ArrayList<>();
    for (long start = ROOM; start <= (long) ENTRIES * ROOM; start += READ_AT_ONCE) {
      byte[] rooms = file.read(start, READ_AT_ONCE);
      for (int at = 0; at + ROOM <= rooms.length; at += ROOM) {
        StoredEntry entry = parse(rooms, at, since);
        if (entry != null) {
          entries.add(entry);
        }
      }
    }
    return entries;
  }

  /** Reads an entry once more, as it may have ended meanwhile. */
  static StoredEntry again(SharedFile file, StoredEntry entry) {
    byte[] room = file.read(start(entry.number()), ROOM);
    StoredEntry now = room.length == ROOM ? parse(room, 0, Instant.MIN) : null;
    return now != null && now.number() == entry.number() ? now : entry;
  }

  static boolean isLocked(SharedFile file, StoredEntry entry) {
    return file.isLocked(start(entry.number()), ROOM);
  }

  private static @Nullable StoredEntry parse(byte[] rooms, int at, Instant since) {
    if (rooms[at] == 0) {
      return null;
    }
    Ending ending = Ending.parse(new String(rooms, at, ENDING, ISO_8859_1));
    if (ending != null && ending.until().isBefore(since)) {
      return null;
    }
    int from = at + ENDING + NUMBER;
    int to = from;
    while (to < at + ROOM && rooms[to] != '\n') {
      to++;
    }
    Beginning beginning = Beginning.parse(new String(rooms, from, to - from, UTF_8));
    return beginning == null
        ? null
        : new StoredEntry(
            number(new String(rooms, at + ENDING, NUMBER, ISO_8859_1)), beginning, ending);
  }

  /**
   * Two writers may read one number. The lock or the number in its room then sends one of them on.
   */
  private static long claimNext(SharedFile file) {
    long number = next(file);
    for (int tries = 0; tries < MOST_TRIES; tries++, number++) {
      if (file.tryLock(start(number), ROOM)) {
        if (!isAt(file, number)) {
          file.write(0, padded("format=1&next=" + (number + 1), ENDING));
          return number;
        }
        file.unlock(start(number), ROOM);
      }
    }
    throw new SharedFileException(file.path(), "it has no room");
  }

  private static Map<String, String> head(SharedFile file) {
    Map<String, String> head =
        Fields.read(new String(file.read(0, ENDING), ISO_8859_1).split("\n", 2)[0].strip());
    if (Fields.number(head, "format") > 1) {
      throw new SharedFileException(file.path(), "a newer Rigbay has written it; upgrade this one");
    }
    return head;
  }

  private static long next(SharedFile file) {
    long next = number(head(file).getOrDefault("next", ""));
    // Else its first line is damaged, or the file is new.
    return next > 0 ? next : 1 + highestNumber(file);
  }

  private static long highestNumber(SharedFile file) {
    long highest = 0;
    for (long start = ROOM; start <= (long) ENTRIES * ROOM; start += READ_AT_ONCE) {
      byte[] rooms = file.read(start, file.read(start, 1).length * READ_AT_ONCE);
      for (int at = 0; at + ROOM <= rooms.length; at += ROOM) {
        highest = Math.max(highest, number(new String(rooms, at + ENDING, NUMBER, ISO_8859_1)));
      }
    }
    return highest;
  }

  private static boolean isAt(SharedFile file, long number) {
    return Arrays.equals(
        file.read(start(number) + ENDING, NUMBER), padded(Long.toString(number), NUMBER));
  }

  private static long number(String text) {
    long number = Fields.number(Map.of("", text.strip()), "");
    return number > 0 && number < HIGHEST_NUMBER ? number : 0;
  }

  private static byte[] padded(String text, int length) {
    return (text + " ".repeat(length - 1 - text.length()) + "\n").getBytes(ISO_8859_1);
  }

  /** The first room has the format, and the next number. */
  private static long start(long number) {
    return (1 + Math.floorMod(number - 1, ENTRIES)) * (long) ROOM;
  }
}
