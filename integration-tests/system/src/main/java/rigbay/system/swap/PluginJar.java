package rigbay.system.swap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import rigbay.system.Sandbox;

/** Makes a bundle, sound or not, as a vendor would deliver it. */
public final class PluginJar {
  private final Manifest manifest = new Manifest();
  private final Map<String, byte[]> files = new TreeMap<>();

  private PluginJar() {
    header("Manifest-Version", "1.0");
  }

  /** Starts with an empty bundle. */
  public static PluginJar of(String name, String version) {
    return new PluginJar()
        .header("Bundle-ManifestVersion", "2")
        .header("Bundle-SymbolicName", name)
        .header("Bundle-Version", version);
  }

  /** Starts with another version of a shipped plugin, such as {@code vendor-pocl}. */
  public static PluginJar like(String module, String version) throws IOException {
    var made = new PluginJar();
    try (var jar = new JarFile(shipped(module).toFile())) {
      made.manifest.getMainAttributes().putAll(jar.getManifest().getMainAttributes());
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.isDirectory() && !entry.getName().equals(JarFile.MANIFEST_NAME)) {
          made.file(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
    }
    return made.header("Bundle-Version", version);
  }

  public static Path shipped(String module) {
    return Sandbox.HOME.resolve("plugins/rigbay-" + module + ".jar");
  }

  public PluginJar header(String name, String value) {
    manifest.getMainAttributes().putValue(name, value);
    return this;
  }

  public PluginJar file(String name, byte[] content) {
    files.put(name, content);
    return this;
  }

  public PluginJar file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  /** Adds one of the tests' classes. */
  public PluginJar type(Class<?> type) throws IOException {
    String entry = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream("/" + entry)) {
      return file(entry, in.readAllBytes());
    }
  }

  /** Gives the same bytes at any time, as Rigbay refuses other content under one version. */
  public byte[] bytes() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var jar = new JarOutputStream(bytes)) {
      jar.putNextEntry(undated(JarFile.MANIFEST_NAME));
      manifest.write(jar);
      for (var file : files.entrySet()) {
        jar.putNextEntry(undated(file.getKey()));
        jar.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** Writes it in one step, over any file that is there. */
  public Path writeTo(Path file) throws IOException {
    Path part = Files.createDirectories(file.toAbsolutePath().getParent()).resolve(".part");
    return Files.move(Files.write(part, bytes()), file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static JarEntry undated(String name) {
    var entry = new JarEntry(name);
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    return entry;
  }
}
