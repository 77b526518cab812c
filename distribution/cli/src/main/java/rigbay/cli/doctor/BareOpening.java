package rigbay.cli.doctor;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import rigbay.api.Api;
import rigbay.api.ContextException;
import rigbay.api.Device;
import rigbay.api.Endpoint;
import rigbay.api.OpenCl;
import rigbay.api.Quirk;
import rigbay.spi.NativeContext;
import rigbay.spi.Opening;
import rigbay.spi.Workaround;
import rigbay.spi.Workarounds;

/** Asks for a plain context with no quirk and no other driver loaded, for use by one thread. */
record BareOpening(Device device, String driver) implements Opening {
  @Override
  public List<Device> devices() {
    return List.of(device);
  }

  @Override
  public List<Endpoint> endpoints() {
    return List.of(
        device.endpoints().stream()
            .filter(each -> each.api().equals(OpenCl.API.name()) && each.driver().equals(driver))
            .findFirst()
            .orElseThrow(() -> new ContextException(driver + " no longer lists the device")));
  }

  @Override
  public List<Endpoint> discovered() {
    return endpoints();
  }

  @Override
  public <O> Optional<O> option(Class<O> type) {
    return Optional.empty();
  }

  @Override
  public boolean applies(Quirk quirk) {
    return false;
  }

  @Override
  public Workarounds workarounds(List<Workaround> own) {
    return Workarounds.NONE;
  }

  @Override
  public <T> NativeContext<T> openGeneric(Api<T> api) {
    throw new ContextException("a bare context has no factory");
  }

  @Override
  public <T> NativeContext<T> adopt(NativeContext<T> context) {
    return context;
  }

  @Override
  public void afterRelease(Runnable action) {}

  @Override
  public void warn(String message) {}

  @Override
  public Lock lock(String name) {
    return new ReentrantLock();
  }

  @Override
  public AtomicLong counter(String name) {
    return new AtomicLong();
  }

  @Override
  public void serializeOn(String lock) {}
}
