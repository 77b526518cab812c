package rigbay.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.api.Device;
import rigbay.api.DriverTraits;

class UserSetUpTest {
  private static final UserSetUp SET_UP =
      new UserSetUp(
          List.of(
              new DriverTraits(
                  "",
                  List.of(),
                  List.of("POCL_", "RUSTICL_"),
                  List.of("POCL_DEVICES", "RUSTICL_ENABLE"),
                  List.of(),
                  List.of("kf[a-z]"),
                  "",
                  "")));

  @TempDir Path root;

  @Test
  void aFileOfTheCardsThatTheUserMayNotOpenIsAHandicap() throws IOException {
    for (String file : List.of("dev/kfd", "dev/dri/renderD128", "dev/dri/renderD129", "dev/sda")) {
      Files.createDirectories(root.resolve(file));
    }
    Files.createDirectories(root.resolve("sys/bus/pci/devices/0000:01:00.0/drm/renderD129"));

    assertThat(handicap("gpu", "kfd")).get().asString().contains("dev/kfd", "group");
    assertThat(handicap("gpu", "renderD129")).isPresent();
    assertThat(handicap("gpu", "renderD128")).as("another card's").isEmpty();
    assertThat(handicap("gpu", "sda")).isEmpty();
    assertThat(handicap("cpu", "kfd")).isEmpty();
  }

  @Test
  void fewProcessesOrOpenFilesAreAHandicapAndTheUsualNumbersAreNot() throws IOException {
    Path limits = Files.createDirectories(root.resolve("proc/self")).resolve("limits");
    for (String name : List.of("processes", "open files")) {
      Files.writeString(limits, "Max %-22s 200          4096         units\n".formatted(name));
      assertThat(handicap("gpu", "")).get().asString().contains(name, "ulimit");
      Files.writeString(limits, "Max %-22s 1024         4096         units\n".formatted(name));
      assertThat(handicap("gpu", "")).isEmpty();
    }
  }

  @Test
  void threadsThatRunAlreadyCountAgainstTheLimitToProcesses() throws IOException {
    Path own = Files.createDirectories(root.resolve("proc/self"));
    Files.writeString(own.resolve("limits"), "Max processes    4096    4096    processes\n");
    Files.writeString(root.resolve("proc/loadavg"), "0.10 0.20 0.30 2/4000 77\n");

    assertThat(handicap("gpu", "")).get().asString().contains("processes");
  }

  @Test
  void aControlGroupWithFewThreadsLeftIsAHandicapToThoseBelowIt() throws IOException {
    Path own = Files.createDirectories(root.resolve("proc/self")).resolve("cgroup");
    for (String controller : List.of("", "pids")) {
      Files.writeString(own, "4:memory:/other\n0:" + controller + ":/farm/job\n");
      Path farm = root.resolve("sys/fs/cgroup").resolve(controller).resolve("farm");
      Files.writeString(Files.createDirectories(farm.resolve("job")).resolve("pids.max"), "max\n");
      Files.writeString(farm.resolve("pids.max"), "5000\n");
      Files.writeString(farm.resolve("pids.current"), "4900\n");
      assertThat(handicap("gpu", "")).get().asString().contains(farm + ";", "pids.max");
      Files.writeString(farm.resolve("pids.current"), "100\n");
      assertThat(handicap("gpu", "")).isEmpty();
    }
  }

  @Test
  void theSecondTryLosesTuningButKeepsWhatChoosesDevices() {
    Map<String, String> environment = new HashMap<>();
    List<String> choosing = List.of("POCL_DEVICES", "RUSTICL_ENABLE", "CUDA_VISIBLE_DEVICES");
    choosing.forEach(name -> environment.put(name, "x"));
    environment.put("POCL_CACHE_DIR", "x");

    assertThat(SET_UP.plain(environment, root)).containsExactly("POCL_CACHE_DIR");
    assertThat(environment.keySet()).containsAll(choosing).doesNotContain("POCL_CACHE_DIR");
  }

  private Optional<String> handicap(String type, String forbidden) throws IOException {
    Optional<String> none = Optional.empty();
    Optional<String> pci = Optional.of("0000:01:00.0");
    var device = new Device("x", type, none, none, none, pci, false, Map.of(), Map.of(), List.of());
    return SET_UP.handicap(device, root, root, node -> !node.endsWith(forbidden));
  }
}
