"""What the scheduler needs from the library, sheets and requests: parcels, made and checked."""
