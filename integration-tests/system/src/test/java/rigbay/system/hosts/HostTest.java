package rigbay.system.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.api.Context;
import rigbay.api.Devices;
import rigbay.api.Durations;
import rigbay.api.Need;
import rigbay.api.OpenCl;
import rigbay.api.Request;
import rigbay.api.RigbayException;
import rigbay.embed.Rigbay;
import rigbay.simulator.Card;
import rigbay.simulator.Event;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.system.Child;
import rigbay.system.Sandbox;

/** Rigbay embedded in plain Java programs, several at a time. */
class HostTest {
  private Sandbox box;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    box = new Sandbox(folder);
  }

  @AfterEach
  void close() {
    box.close();
  }

  /** Starts, computes and closes three times, once with a second Rigbay beside it. */
  public static final class Restarts {
    public static void main(String[] arguments) throws Exception {
      for (int round = 1; round <= 3; round++) {
        Devices devices;
        Context<OpenCl> leftOpen;
        try (var rigbay = Rigbay.start()) {
          devices = rigbay.devices();
          leftOpen = devices.lease(Request.of("cpu").waitAtMost(Duration.ZERO)).openContext();
          int factor = round;
          leftOpen.use(
              cl -> {
                var out = cl.context().createIntBuffer(1);
                var kernel =
                    cl.build("kernel void k(global int *out, int n) { *out = 7 * n; }")
                        .createCLKernel("k");
                cl.queue()
                    .put1DRangeKernel(kernel.putArg(out).putArg(factor), 0, 1, 0)
                    .putReadBuffer(out, true);
                System.out.println(out.getBuffer().get(0));
              });
          if (round == 2) {
            try (var beside = Rigbay.start()) {
              System.out.println(beside.devices().status().devices().get(0).state());
            }
          }
        }
        for (Runnable late : List.<Runnable>of(devices::list, () -> leftOpen.use(OpenCl::queue))) {
          try {
            late.run();
          } catch (IllegalStateException expected) {
            System.out.println("refused");
          }
        }
      }
    }
  }

  /** Leases what it is told, within the wait that it is told, and holds it until a line comes. */
  public static final class Holds {
    public static void main(String[] arguments) throws Exception {
      Request request =
          Request.of(List.of(Need.parse(arguments[1])))
              .forProgram(arguments[0])
              .waitAtMost(Durations.parse(arguments[2]));
      try (var rigbay = Rigbay.start();
          var lease = rigbay.devices().lease(request)) {
        System.out.println("holds " + lease.device().uuid().orElse(lease.device().name()));
        System.in.read();
      } catch (RigbayException e) {
        System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
      }
    }
  }

  /** Says how many threads it has gained by many short leases, each with a timeout. */
  public static final class TimesItsLeases {
    public static void main(String[] arguments) throws Exception {
      try (var rigbay = Rigbay.start()) {
        Request request = Request.of("cpu").holdAtMost(Duration.ofHours(1));
        rigbay.devices().lease(request).close();
        int before = Thread.activeCount();
        for (int i = 0; i < 300; i++) {
          rigbay.devices().lease(request).close();
        }
        System.out.println(Thread.activeCount() - before);
      }
    }
  }

  @Test
  void aClosedLeaseKeepsNoThreadForItsTimeout() throws Exception {
    String gained = box.host(TimesItsLeases.class).exits(0).out();
    assertThat(Integer.parseInt(gained.strip())).isLessThan(40);
  }

  /** Asks for a job's variables with the masks' plugin stopped, and then with it removed. */
  public static final class StopsAResolver {
    public static void main(String[] arguments) throws Exception {
      try (var rigbay = Rigbay.start();
          var lease = rigbay.devices().lease(Request.of("cpu"))) {
        var masks =
            Stream.of(rigbay.bundleContext().getBundles())
                .filter(bundle -> bundle.getSymbolicName().equals("rigbay.tags.masks"))
                .findFirst()
                .orElseThrow();
        masks.stop();
        try {
          lease.variables();
        } catch (RigbayException e) {
          System.out.println(e.getMessage());
        }
        masks.uninstall();
        System.out.println(lease.applyTo(new ProcessBuilder()).environment().keySet());
      }
    }
  }

  /** Lists, leases and asks for a job's variables, and opens no context. */
  public static final class OnlyLeases {
    public static void main(String[] arguments) throws Exception {
      try (var rigbay = Rigbay.start();
          var lease = rigbay.devices().lease(Request.of("gpu"))) {
        rigbay.devices().list().forEach(device -> System.out.println("lists " + device.name()));
        rigbay.devices().status().problems().forEach(each -> System.out.println("but " + each));
        Map<String, String> variables = lease.applyTo(new ProcessBuilder()).environment();
        System.out.println("masks " + variables.get("CUDA_VISIBLE_DEVICES"));
      }
    }
  }

  @Test
  void aHostThatOnlyLeasesNeedsNoJogAmp() throws Exception {
    Card[] cards = {Card.nvidia(1), Card.nvidia(2)};
    machine().driver("nvidia", Platform.nvidia(cards)).cuda(cards);
    var classes = OnlyLeases.class.getProtectionDomain().getCodeSource().getLocation();
    var classPath = new StringJoiner(":").add(Path.of(classes.toURI()).toString());
    try (Stream<Path> files = Files.list(Sandbox.HOME.resolve("lib"))) {
      files
          .filter(file -> file.getFileName().toString().matches("(?!jocl|jogl|gluegen).*\\.jar"))
          .forEach(jar -> classPath.add(jar.toString()));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Child host = box.start(List.of(java, "-cp", classPath.toString(), OnlyLeases.class.getName()));

    assertThat(host.exits(0).out().lines())
        .containsExactly("lists gpu0", "lists gpu1", "masks GPU-" + cards[0].uuid());
    assertThat(host.err()).isEmpty();
  }

  @Test
  void noJobStartsUnmaskedBecauseAResolverIsStopped() throws Exception {
    assertThat(box.host(StopsAResolver.class).exits(0).out())
        .containsPattern("rigbay.tags.masks .* is stopped")
        .contains("RIGBAY_DEVICES");
  }

  @Test
  void rigbayRestartsInOneJvmAndLeavesNothingBehind() throws Exception {
    Child host = box.host(Restarts.class).exits(0);
    assertThat(host.out().lines())
        .containsExactly(
            "7", "refused", "refused", "14", "LEASED", "refused", "refused", "21", "refused",
            "refused");
    assertThat(host.err()).isEmpty();
    assertThat(box.folder().resolve("cache/framework")).isEmptyDirectory();
    assertThat(box.work()).isEmptyDirectory();
  }

  @Test
  void processesThatStartAtOnceEachGetACardOfTheirOwn() throws Exception {
    Card[] cards = {Card.nvidia(1), Card.nvidia(2), Card.nvidia(3)};
    machine().driver("nvidia", Platform.nvidia(cards));
    List<Child> hosts = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      hosts.add(box.host(Holds.class, "host" + i, "gpu", "0"));
    }
    List<String> answers = new ArrayList<>();
    for (Child host : hosts) {
      answers.add(host.prints("\n").out());
    }
    assertThat(answers)
        .filteredOn(answer -> answer.startsWith("holds"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(cards).map(card -> "holds " + card.uuid() + "\n").toList());
    assertThat(answers)
        .filteredOn(answer -> answer.startsWith("BusyException"))
        .singleElement()
        .asString()
        .contains("gpu0 is held by host", "gpu2 is held by host");
  }

  @Test
  void aKilledHolderFreesItsDeviceAndASuspendedWaiterIsPassed() throws Exception {
    Child holder = box.host(Holds.class, "holder", "cpu", "0").prints("holds");
    Child sleeper = box.host(Holds.class, "sleeper", "cpu", "1h");
    Child.eventually("the waiter", () -> box.rigbay("status").exits(0).out().contains("sleeper"));
    sleeper.suspend();
    holder.kill();

    Child passer = box.host(Holds.class, "passer", "cpu", "1h").prints("holds");

    sleeper.resume();
    assertThat(sleeper.out()).isEmpty();
    passer.tell("");
    sleeper.prints("holds");
  }

  @Test
  void aRequestDuringTheFirstDiscoveryWaitsForIt() throws Exception {
    Card card = Card.nvidia(1);
    Machine machine = machine();
    machine.driver("nvidia", Platform.nvidia(card));
    machine.faults("nvidia", Fault.hang(Stage.LIST));
    box.environment().put("RIGBAY_PROBE_TIMEOUT", "5m");
    Child host = box.host(Holds.class, "early", "gpu", "0");
    Child.eventually("the hang", () -> !machine.log(Event.Kind.FAULT).isEmpty());
    assertThat(host.out()).isEmpty();
    machine.faults("nvidia");
    host.prints("holds " + card.uuid());
  }

  @Test
  void aProbeThatHangsEndsWithItsKilledHost() throws Exception {
    Machine machine = machine();
    machine.driver("nvidia", Platform.nvidia(Card.nvidia(1)));
    machine.faults("nvidia", Fault.hang(Stage.LIST));
    box.environment().put("RIGBAY_PROBE_TIMEOUT", "1h");
    Child host = box.host(Holds.class, "early", "gpu", "0");
    Child.eventually("the hang", () -> !machine.log(Event.Kind.FAULT).isEmpty());
    ProcessHandle probe =
        ProcessHandle.of(machine.log(Event.Kind.FAULT).get(0).pid()).orElseThrow();
    assertThat(probe.pid()).isNotEqualTo(host.process().pid());
    try {
      host.process().destroyForcibly();
      // A process that has ended but is not yet reaped has no command.
      Child.eventually("the probe's end", () -> probe.info().command().isEmpty());
    } finally {
      probe.destroyForcibly();
    }
  }

  @Test
  void aBadSettingOrStateFolderIsAPlainError() throws Exception {
    box.environment().put("RIGBAY_PROBE_TIMEOUT", "soon");
    box.host(Holds.class, "host", "cpu", "0")
        .prints("RIGBAY_PROBE_TIMEOUT: \"soon\" is not a duration");
    box.environment().remove("RIGBAY_PROBE_TIMEOUT");
    Files.writeString(box.folder().resolve("state"), "a file");
    box.host(Holds.class, "host", "cpu", "0").prints("cannot use " + box.folder().resolve("state"));
  }

  private Machine machine() throws IOException {
    return new Machine(box.drivers().folder(), box.vendors(), box.environment());
  }
}
