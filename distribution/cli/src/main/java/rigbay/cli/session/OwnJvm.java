package rigbay.cli.session;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rigbay.os.ChildJvm;
import rigbay.os.Os;

/** Another JVM with this one's options and libraries, in which a driver may crash. */
public final class OwnJvm {
  private OwnJvm() {}

  /** Returns the command. The child's temporary files go to {@code folder}. */
  public static ProcessBuilder command(Path folder, Class<?> main, String... arguments) {
    List<String> options =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    options.addAll(List.of(Os.CURRENT.crashOption(), "-Djava.io.tmpdir=" + folder));
    return ChildJvm.command(options, System.getProperty("java.class.path"), main, arguments);
  }
}
