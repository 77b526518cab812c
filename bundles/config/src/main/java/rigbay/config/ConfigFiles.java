package rigbay.config;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import rigbay.api.RigbayException;
import rigbay.os.Os;
import rigbay.os.UserFolders;
import rigbay.spi.Settings;
import rigbay.spi.config.Config;
import rigbay.spi.config.ConfigSource;

/** The config as its files have it. They are looked at again on demand, so no thread watches. */
@Component
public final class ConfigFiles implements ConfigSource {
  private static final long NANOS_BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MILLIS_TO_SETTLE = 100;

  private final List<String> names = new ArrayList<>();
  private final boolean required;
  private List<FileText> contents = List.of();
  private @Nullable Config config;
  private long lastLook;

  /** An edit that may be only half done, and when it was first seen. */
  private List<FileText> doubted = List.of();

  private long doubtedSince;

  /** What the last config without mistakes had. */
  private Set<String> declared = Set.of();

  @Activate
  public ConfigFiles(@Reference Settings settings) {
    Optional<String> setting = settings.get("rigbay.config");
    required = setting.isPresent();
    if (required) {
      names.addAll(List.of(setting.get().split(File.pathSeparator, -1)));
      names.removeIf(String::isEmpty);
    } else {
      names.add(Os.CURRENT.machineConfigFolder().resolve("config.toml").toString());
      names.add(UserFolders.config().resolve("config.toml").toString());
    }
  }

  @Override
  public synchronized Config read() {
    if (config != null && System.nanoTime() - lastLook < NANOS_BETWEEN_LOOKS) {
      return config;
    }
    try {
      config = config == null || !config.unfinished().isEmpty() ? first(config) : next(config);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      if (config == null) {
        throw new RigbayException("interrupted while reading the config");
      }
    }
    if (config.mistakes().isEmpty()) {
      declared = declared(contents, config);
    }
    lastLook = System.nanoTime();
    return config;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It keeps to one object until something changes.
  public synchronized boolean isCurrent(Config read) {
    return read == config && read.unfinished().isEmpty() && look().equals(contents);
  }

  /** With no earlier config to go on with, nothing is leased while a file is being written. */
  private Config first(@Nullable Config earlier) throws InterruptedException {
    List<FileText> before = contents;
    List<String> unfinished = new ArrayList<>();
    contents = look();
    boolean blank = false;
    for (FileText file : contents) {
      blank |= file.isBlank();
      if (file.isBlank()
          ? OpenWriters.mayFill(new File(file.file()))
          : OpenWriters.isAtWork(new File(file.file()))) {
        unfinished.add(file.file());
      }
    }
    // A writer may have finished between the reading and the search for it.
    if ((blank || earlier != null) ? !settled(contents) : !contents.equals(look())) {
      return first(Config.NONE);
    }
    if (earlier != null
        && contents.equals(before)
        && unfinished.equals(earlier.unfinished())
        && !unfinished.isEmpty()) {
      return earlier;
    }
    return contents.isEmpty() ? Config.NONE : ConfigReader.read(contents, unfinished);
  }

  private Config next(Config earlier) throws InterruptedException {
    List<FileText> now = look();
    if (now.equals(contents)) {
      doubted = contents;
      return earlier;
    }
    if (!now.equals(doubted)) {
      if (!settled(now)) {
        return earlier;
      }
      doubted = now;
      doubtedSince = System.nanoTime();
    }
    Config edited = now.isEmpty() ? Config.NONE : ConfigReader.read(now, List.of());
    if (edited.mistakes().isEmpty() && mayBeHalfDone(now, edited)) {
      return earlier;
    }
    contents = now;
    return edited;
  }

  /** A generator may take its time, and a file that it has only begun withholds nothing. */
  private boolean mayBeHalfDone(List<FileText> now, Config edited) {
    Set<String> lost = new HashSet<>(declared);
    lost.removeAll(declared(now, edited));
    return !lost.isEmpty()
        && (System.nanoTime() - doubtedSince < OpenWriters.QUIET.toNanos()
            || now.stream()
                .anyMatch(
                    file ->
                        !contents.contains(file) && OpenWriters.hasWriter(new File(file.file()))));
  }

  /**
   * Returns the files that say anything, the exclusions, and the types of which only declared
   * devices are offered.
   */
  private static Set<String> declared(List<FileText> files, Config config) {
    Set<String> declared = new HashSet<>();
    for (FileText file : files) {
      if (!file.isBlank()) {
        declared.add("file " + file.file());
      }
    }
    config.exclusions().forEach(exclusion -> declared.add("exclude " + exclusion.text()));
    for (Config.Declaration device : config.devices()) {
      declared.add("type " + device.type().toLowerCase(Locale.ROOT));
    }
    return declared;
  }

  /** An editor empties or removes a file as it saves, and that must not pass for the new config. */
  private boolean settled(List<FileText> now) throws InterruptedException {
    Thread.sleep(MILLIS_TO_SETTLE);
    return now.equals(look());
  }

  /** A file that two of the named ones bring counts in the later place. */
  private List<FileText> look() {
    List<FileText> found = new ArrayList<>();
    for (String name : names) {
      if (required || mayExist(Path.of(name))) {
        found.add(contentsOf(name));
      }
      for (String place : DropInFiles.places(name)) {
        List<FileText> fragments = DropInFiles.beside(place);
        found.removeAll(fragments);
        found.addAll(fragments);
      }
    }
    return found;
  }

  /**
   * A config that is there but out of reach must be reported, or its cards would be offered under
   * other names. Only if its folder cannot even be seen, as in another user's home, is there none.
   */
  private static boolean mayExist(Path file) {
    Path folder = file.resolveSibling("");
    return Files.exists(folder, LinkOption.NOFOLLOW_LINKS)
        && !(Files.isDirectory(folder) && Files.notExists(file, LinkOption.NOFOLLOW_LINKS));
  }

  private FileText contentsOf(String name) {
    var file = new File(name);
    for (FileText earlier : contents) {
      // A pipe, as from a shell's <(...), can be read only once.
      if (earlier.file().equals(name) && file.exists() && !file.isFile()) {
        return earlier;
      }
    }
    return FileText.of(name);
  }
}
