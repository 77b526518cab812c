package rigbay.system.opengl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.simulator.Card;
import rigbay.simulator.Event.Kind;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.system.Child;
import rigbay.system.Sandbox;

class FrameTest {
  private static final Card CARD = Card.nvidia(1).sharingWithGl();

  private Sandbox box;
  private Child host;

  @BeforeEach
  void sandbox(@TempDir Path folder) throws Exception {
    box = new Sandbox(folder);
  }

  @AfterEach
  void end() {
    box.close();
  }

  @Test
  void copiedFramesKeepTheirContractAfterTheirPluginIsRemoved() throws Exception {
    Xvfb.start(box);
    Child frames = box.host(FrameHost.class, "PREFERRED").exits(0);
    assertThat(frames.out()).contains("cl_khr_gl_sharing");
    assertThat(frames.err()).isEmpty();
  }

  @Test
  void simulatedSharedFramesKeepTheirContractAfterTheirPluginIsRemoved() throws Exception {
    Xvfb.start(box);
    Machine machine = machine(Card.cpu(1).sharingWithGl());
    assertThat(box.host(FrameHost.class, "REQUIRED").exits(0).out()).isEqualTo("shared\n");
    assertThat(machine.log(Kind.MISUSE)).isEmpty();
  }

  @Test
  void aRefusalAtAnyStepIsACopyOrForAHostThatInsistsAnError() throws Exception {
    Xvfb.start(box);
    Machine machine = machine(CARD);
    host = box.host(SharingHost.class);
    assertThat(ask("NEVER")).isEqualTo("the host asked for copies");
    assertThat(machine.log(Kind.SHARED_CONTEXT)).isEmpty();
    assertThat(ask("REQUIRED")).isEqualTo("shared");
    for (Stage stage : List.of(Stage.CONTEXT, Stage.SHARE, Stage.ACQUIRE)) {
      machine.faults("nvidia", Fault.error(stage, -5).onlyShared());
      assertThat(ask("PREFERRED")).matches("the driver refused .*CL_OUT_OF_RESOURCES");
      assertThat(ask("REQUIRED")).matches("refused: gpu0 cannot share .*CL_OUT_OF_RESOURCES");
    }
    // The trial passes, and the first frame is refused.
    machine.faults("nvidia", Fault.error(Stage.ACQUIRE, -5).everySecond());
    assertThat(ask("PREFERRED")).matches("the driver refused .*CL_OUT_OF_RESOURCES");
    assertThat(machine.log(Kind.MISUSE)).isEmpty();
    assertThat(machine.log(Kind.RELEASE)).hasSize(9);
  }

  @Test
  void aDeviceThatSharesButHasNoImagesCopiesItsFrames() throws Exception {
    Xvfb.start(box);
    machine(CARD.withoutImageFormats());
    host = box.host(SharingHost.class);
    assertThat(ask("PREFERRED")).startsWith("the device has no image with the very format");
    assertThat(ask("REQUIRED")).startsWith("refused: gpu0 cannot share");
  }

  @Test
  void aRememberedFailureHoldsUntilARetryOrANewDriverVersion() throws Exception {
    Xvfb.start(box);
    Machine machine = machine(CARD);
    host = box.host(SharingHost.class);
    ask("remember");
    assertThat(ask("PREFERRED")).contains("it crashed", "rigbay doctor");
    assertThat(ask("REQUIRED")).startsWith("refused").contains("it crashed");
    assertThat(machine.log(Kind.SHARED_CONTEXT)).isEmpty();
    ask("forget");
    assertThat(ask("PREFERRED")).isEqualTo("shared");
    ask("remember");

    box.environment().put("RIGBAY_SHARING_RETRY", "1");
    restart();
    assertThat(ask("PREFERRED")).isEqualTo("shared");
    box.environment().remove("RIGBAY_SHARING_RETRY");
    machine.driver("nvidia", Platform.nvidia(CARD.driverVersion("560.1")));
    restart();
    assertThat(ask("PREFERRED")).isEqualTo("shared");
  }

  @Test
  void closingALeaseKeepsOpenGlAliveUntilOpenClHasLetGo() throws Exception {
    Xvfb.start(box);
    Machine machine = machine(CARD).faults("nvidia", Fault.hang(Stage.RELEASE));
    host = box.host(SharingHost.class);
    ask("close the lease");
    Child.eventually("the release", () -> !machine.log(Kind.FAULT).isEmpty());
    assertGlOutlivesRelease(machine);
  }

  @Test
  void aLeaseThatClosesWhileOpenClOpensKeepsOpenGlAliveToo() throws Exception {
    Xvfb.start(box);
    Machine machine = machine(CARD).faults("nvidia", Fault.hang(Stage.CONTEXT));
    host = box.host(SharingHost.class);
    ask("begin to share");
    Child.eventually("the opening", () -> machine.log(Kind.FAULT).size() == 1);
    ask("close");
    Thread.sleep(500);
    machine.faults("nvidia", Fault.hang(Stage.RELEASE));
    Child.eventually("the release", () -> machine.log(Kind.FAULT).size() == 2);
    assertGlOutlivesRelease(machine);
  }

  @Test
  void commandsWithoutOpenGlLoadNothingOfJogl() throws Exception {
    for (String command : List.of("devices", "render --size 8x8 --samples 1 --out a.png")) {
      Path log = Files.createTempDirectory(box.folder(), "classes");
      box.environment().put("RIGBAY_JAVA_OPTIONS", "-Xlog:class+load:file=" + log + "/%p");
      box.rigbay(command.split(" ")).exits(0);
      var loaded = new StringBuilder();
      try (var files = Files.list(log)) {
        for (Path file : files.toList()) {
          loaded.append(Files.readString(file));
        }
      }
      assertThat(loaded.indexOf(" rigbay.core.")).isPositive();
      assertThat(
              loaded
                  .toString()
                  .lines()
                  .filter(line -> line.matches(".*jogamp\\.(opengl|nativewindow).*")))
          .as(command)
          .isEmpty();
    }
  }

  /** Call this while the driver hangs in a release. */
  private void assertGlOutlivesRelease(Machine machine) throws Exception {
    // Time for the wrong thing to happen. A slow machine can hide a fault, but not invent one.
    Thread.sleep(500);
    assertThat(ask("is GL alive")).isEqualTo("true");
    machine.faults("nvidia");
    ask("await");
    assertThat(ask("is GL alive")).isEqualTo("false");
  }

  private Machine machine(Card card) throws Exception {
    return new Machine(box.folder(), box.drivers().vendors(), box.environment())
        .driver("nvidia", Platform.nvidia(card));
  }

  private void restart() throws Exception {
    host.process().getOutputStream().close();
    host.exits(0);
    host = box.host(SharingHost.class);
  }

  private String ask(String line) throws Exception {
    int before = host.out().length();
    host.tell(line);
    Child.eventually(
        "an answer", () -> host.out().indexOf('\n', before) >= 0 || !host.process().isAlive());
    assertThat(host.process().isAlive()).as(host.toString()).isTrue();
    return host.out().substring(before).strip();
  }
}
