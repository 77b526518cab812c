package rigbay.core.install;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import rigbay.api.PluginId;
import rigbay.api.RigbayException;
import rigbay.core.plugin.Log;
import rigbay.core.plugin.PluginRegistry;
import rigbay.core.plugin.PluginRevision;

/** Changes the folder on request. The swap that follows is that of any other change to it. */
record FolderEdits(
    PluginRegistry registry,
    Log log,
    PluginFolder folder,
    JarCopies copies,
    InstallSteps steps,
    ContainerPlugins shipped) {
  /** Changes the folder only if all work. */
  List<PluginId> install(List<Path> sources) throws InterruptedException {
    List<PluginJar> jars = new ArrayList<>();
    Set<PluginJar> forgiven = new HashSet<>();
    Map<Path, PluginJar> targets = new LinkedHashMap<>();
    Path source = folder.path();
    try {
      for (Path next : sources) {
        source = next;
        PluginJar jar = read(next);
        jars.add(jar);
        if (steps.forgive(jar)) {
          forgiven.add(jar);
        }
      }
      // One may need the service or the remedy of a later one.
      for (PluginJar jar : jars.size() > 1 ? jars : List.<PluginJar>of()) {
        check(jar, jars);
      }
      for (int i = 0; i < jars.size(); i++) {
        source = sources.get(i);
        PluginJar jar = jars.get(i);
        if (passes(jar, jars)) {
          target(jar, forgiven.contains(jar)).ifPresent(target -> targets.put(target, jar));
        }
      }
    } catch (Rejection rejection) {
      String message = source + " is rejected: " + rejection.reason();
      log.warn(message);
      throw new RigbayException(message);
    }
    try {
      for (Map.Entry<Path, PluginJar> target : targets.entrySet()) {
        folder.write(target.getValue(), target.getKey());
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return jars.stream().map(PluginJar::id).toList();
  }

  private PluginJar read(Path source) throws Rejection {
    raise(folder.objection());
    raise(FileTrust.objection(source));
    PluginJar jar = copies.read(source);
    raise(jar.flaw);
    return jar;
  }

  private void check(PluginJar jar, List<PluginJar> delivered) throws InterruptedException {
    InstallPlan plan = steps.plan();
    Rejection earlier = plan.rejection(jar);
    if (earlier != null && earlier.kind() == Rejection.Kind.CIRCUMSTANTIAL) {
      steps.forgive(jar);
      plan = steps.plan();
    }
    steps.take(plan.refusal(jar, plan.offered()), SwapTrial.Occasion.ASKED, delivered);
    // What passed in another process, or long ago, has yet to work here.
    steps.take(steps.plan().bringUp(jar, Optional.empty()), SwapTrial.Occasion.ASKED, delivered);
  }

  /** Returns false if the container has this very jar. */
  private boolean passes(PluginJar jar, List<PluginJar> delivered)
      throws Rejection, InterruptedException {
    check(jar, delivered);
    if (steps.bundle(jar) == null) {
      raise(steps.plan().rejection(jar));
    }
    return steps.bundle(jar) != null;
  }

  /**
   * Returns the file to write, unless the folder has this content. One that was rejected is written
   * again, so that other hosts try it again too.
   */
  private Optional<Path> target(PluginJar jar, boolean wasRejected) {
    Path target = folder.path().resolve(jar.id().name() + "-" + jar.id().version() + ".jar");
    Optional<Path> present =
        folder.files().stream()
            .filter(file -> jar.equals(file.candidate()))
            .map(PluginFile::path)
            .findFirst();
    if (present.isPresent()) {
      return present.filter(unused -> wasRejected);
    }
    for (PluginFile file : folder.files()) {
      PluginJar other = file.offer();
      if (file.path().equals(target) && other != null && !other.id().equals(jar.id())) {
        throw new RigbayException(target + " holds " + other.id() + "; rename or remove it first");
      }
    }
    return Optional.of(target);
  }

  PluginId remove(String name) {
    PluginId newest = null;
    for (PluginFile file : folder.files()) {
      if (file.name().equals(name)) {
        delete(file, file.survivor());
        return file.id();
      }
      for (PluginId id : idsOf(file)) {
        if (id.name().equals(name) && (newest == null || isAbove(id, newest))) {
          newest = id;
        }
      }
    }
    if (newest == null) {
      throw absent(name, name);
    }
    return remove(newest);
  }

  PluginId remove(PluginId wanted) {
    var id = new PluginId(wanted.name(), normal(wanted.version()));
    List<PluginFile> holders =
        folder.files().stream().filter(file -> idsOf(file).contains(id)).toList();
    List<PluginFile> rejected =
        holders.stream()
            .filter(file -> steps.plan().rejection(file) != null && file.id().equals(id))
            .toList();
    if (holders.isEmpty()) {
      throw absent(wanted.name(), wanted.toString().strip());
    }
    // Where one version has two contents, the rejected one goes first.
    for (PluginFile file : rejected.isEmpty() ? holders : rejected) {
      delete(file, rejected.isEmpty() ? null : file.survivor());
    }
    return id;
  }

  PluginId rollback(String name) throws InterruptedException {
    PluginRevision serving = registry.active().named(name);
    if (serving == null || !serving.isDropped()) {
      throw new RigbayException(
          "no version of %s from %s serves, so none can be rolled back"
              .formatted(name, folder.path()));
    }
    for (PluginFile file : steps.plan().offers()) {
      if (serving.bundle().equals(steps.bundle(requireNonNull(file.offer())))
          && !folder.files().contains(file)) {
        throw new RigbayException(
            "%s is in %s; to change that folder, name it last in RIGBAY_PLUGINS"
                .formatted(serving.id(), file.path().getParent()));
      }
    }
    PluginJar earlier = before(serving);
    PluginRevision own = shipped.highest(name);
    if (earlier == null && own == null) {
      throw new RigbayException(
          serving.id() + " has no working version before it; to do without it, remove it");
    }
    for (PluginFile file : steps.plan().offers()) {
      if (serving.bundle().equals(steps.bundle(requireNonNull(file.offer())))) {
        setAside(file, earlier);
      }
    }
    return earlier == null ? requireNonNull(own).id() : earlier.id();
  }

  /** Returns the folders' highest working version below one, ready to serve. */
  private @Nullable PluginJar before(PluginRevision serving) throws InterruptedException {
    List<PluginJar> jars = new ArrayList<>();
    for (PluginFile file : steps.plan().offers()) {
      PluginJar jar = requireNonNull(file.offer());
      jars.add(jar);
      if (serving.bundle().equals(steps.bundle(jar))) {
        jars.addAll(folder.earlier(file, jar));
      }
    }
    jars.sort(Comparator.comparing((PluginJar jar) -> jar.version).reversed());
    for (PluginJar jar : jars) {
      if (jar.id().name().equals(serving.id().name())
          && jar.version.compareTo(serving.version()) < 0
          && steps.plan().beatsContainer(jar)
          && steps.bringUp(jar) != null) {
        return jar;
      }
    }
    return null;
  }

  /** The file gets the earlier version back, if that is one that it has held. */
  private void setAside(PluginFile file, @Nullable PluginJar earlier) {
    PluginJar jar = requireNonNull(file.offer());
    Path aside = file.path().resolveSibling(file.name() + ".rolled-back");
    for (int number = 2; Files.exists(aside); number++) {
      aside = file.path().resolveSibling(file.name() + "." + number + ".rolled-back");
    }
    try {
      if (earlier != null && folder.earlier(file, jar).contains(earlier)) {
        folder.write(jar, aside);
        folder.write(earlier, file.path());
        return;
      }
      if (file.survivor() != null) {
        folder.write(jar, file.path());
      }
      Files.move(file.path(), aside, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Deletes a file. If bad content has overwritten a version, that is put back instead. */
  private void delete(PluginFile file, @Nullable PluginJar survivor) {
    try {
      if (survivor == null) {
        Files.deleteIfExists(file.path());
      } else {
        folder.write(survivor, file.path());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static List<PluginId> idsOf(PluginFile file) {
    PluginJar survivor = file.survivor();
    return survivor == null ? List.of(file.id()) : List.of(file.id(), survivor.id());
  }

  private static boolean isAbove(PluginId id, PluginId other) {
    return Version.parseVersion(id.version()).compareTo(Version.parseVersion(other.version())) > 0;
  }

  private static String normal(String version) {
    try {
      return version.isEmpty() ? "" : Version.parseVersion(version).toString();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("\"" + version + "\" is no version; write 1.2.0", e);
    }
  }

  private RigbayException absent(String name, String wanted) {
    for (PluginFile file : steps.plan().files()) {
      if (file.id().name().equals(name) && !folder.files().contains(file)) {
        return new RigbayException(
            "%s is not in %s; to remove %s, name its folder last in RIGBAY_PLUGINS"
                .formatted(wanted, folder.path(), file.path()));
      }
    }
    PluginRevision own = shipped.highest(name);
    return new RigbayException(
        wanted
            + " is not in "
            + folder.path()
            + (own == null ? "" : "; " + own.id() + " came with the host, and stays"));
  }

  private RigbayException failure(IOException cause) {
    return new RigbayException("cannot change " + folder.path() + ": " + Rejection.reasonOf(cause));
  }

  private static void raise(@Nullable Rejection rejection) throws Rejection {
    if (rejection != null) {
      throw rejection;
    }
  }
}
