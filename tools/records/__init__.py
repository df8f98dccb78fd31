"""The frozen records that agents share."""
