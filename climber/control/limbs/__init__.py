"""What each hand and foot does: aiming, grabbing, slipping, chalking and dynos."""
